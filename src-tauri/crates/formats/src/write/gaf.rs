//! GAF 2.2. It has no column for scores, so they go in a table alongside.

use std::io::{self, Write};

use termwise_ontology::Aspect;

use super::lines::{add_line, write_genes};
use super::{Format, Holds, Row, Stamp, TermEntry, Writer, cell, tsv};

pub const FORMAT: Format = Format {
    name: "gaf",
    title: "GAF 2.2 annotations",
    extension: "gaf",
    holds: Holds::Annotations,
    companion: Some(&Format { extension: "scores.tsv", ..tsv::FORMAT }),
    start,
};

/// The namespace of ids that belong to no known database.
const OWN_DATABASE: &str = "Termwise";
/// Inferred from electronic annotation: nobody has reviewed a prediction.
const EVIDENCE: &str = "IEA";

#[derive(Debug, thiserror::Error)]
enum Unfit {
    #[error("a GAF holds GO terms only, and {0} is not one; export as tsv or gmt")]
    NotGo(String),
    #[error("a GAF must name each gene's species, and that of {0} is not known; give --taxon")]
    NoTaxon(String),
    #[error("the reference \"{0}\" is not of the form DB:accession, such as DOI:10.1000/182")]
    Reference(String),
}

struct Gaf {
    reference: String,
    model: String,
    date: String,
    author: String,
}

fn start(stamp: &Stamp, out: &mut dyn Write) -> io::Result<Box<dyn Writer>> {
    let reference = match &stamp.reference {
        Some(given) if is_identifier(given) => given.clone(),
        Some(given) => return Err(io::Error::other(Unfit::Reference(given.clone()))),
        None => own_identifier(&stamp.method),
    };
    let author = cell::word(&stamp.author).into_owned();
    writeln!(out, "!gaf-version: 2.2\n!generated-by: {author}\n!date-generated: {}", stamp.date)?;
    if let Some(release) = &stamp.release {
        writeln!(out, "!go-version: {}", cell::plain(release))?;
    }
    for (name, value) in &stamp.details {
        writeln!(out, "! {}: {}", cell::plain(name), cell::plain(value))?;
    }
    let (model, date) = (own_identifier(&stamp.run), stamp.date.replace('-', ""));
    Ok(Box::new(Gaf { reference, model, date, author }))
}

impl Writer for Gaf {
    fn write(&mut self, rows: &mut [Row], out: &mut dyn Write) -> io::Result<()> {
        write_genes(rows, out, |rows, text| {
            rows.ranked().try_for_each(|row| self.add(row, text)).map_err(io::Error::other)
        })
    }
}

impl Gaf {
    fn add(&self, row: &Row, text: &mut Vec<u8>) -> Result<(), Unfit> {
        let gene = row.gene;
        let (relation, aspect) = relation_and_aspect(row.term)?;
        let taxon = gene.taxon.ok_or_else(|| Unfit::NoTaxon(gene.id.to_string()))?;
        let support: Vec<&str> =
            row.support.iter().map(String::as_str).filter(|id| is_identifier(id)).collect();
        let with = if support.is_empty() { &self.model } else { &support.join("|") };
        let columns = [
            gene.database.as_deref().unwrap_or(OWN_DATABASE),
            &gene.id,
            gene.symbol.as_deref().unwrap_or(&gene.id),
            relation,
            &row.term.id,
            &self.reference,
            EVIDENCE,
            with,
            aspect,
            gene.description.as_deref().unwrap_or_default(),
            &gene.synonyms.join("|"),
            gene.product_type.as_deref().unwrap_or("gene_product"),
            &format!("taxon:{taxon}"),
            &self.date,
            &self.author,
            "",
            "",
        ];
        add_line(text, columns.into_iter().map(cell::plain));
        Ok(())
    }
}

/// GO's default relations, which claim the least.
fn relation_and_aspect(term: &TermEntry) -> Result<(&'static str, &'static str), Unfit> {
    match (term.id.starts_with("GO:"), term.aspect) {
        (true, Aspect::Mf) => Ok(("enables", "F")),
        (true, Aspect::Bp) => Ok(("acts_upstream_of_or_within", "P")),
        (true, Aspect::Cc) if term.is_complex => Ok(("part_of", "C")),
        (true, Aspect::Cc) => Ok(("located_in", "C")),
        _ => Err(Unfit::NotGo(term.id.clone())),
    }
}

fn breaks_identifier(letter: char) -> bool {
    letter.is_whitespace() || letter.is_control() || matches!(letter, '|' | ',')
}

fn is_identifier(text: &str) -> bool {
    let parts = text.split_once(':').filter(|_| !text.contains(breaks_identifier));
    parts.is_some_and(|(database, accession)| !database.is_empty() && !accession.is_empty())
}

fn own_identifier(name: &str) -> String {
    format!("{OWN_DATABASE}:{}", name.replace(breaks_identifier, "_"))
}
