//! `export`, `score`, `compare` and `report --html`.

mod comparing;
mod files;
mod filters;
mod formats;
mod lists;
mod precision;

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::scratch::Scratch;

/// `(number, name, aspect, parent)`. The three roots have no parent.
const TERMS: [(u32, &str, char, u32); 12] = [
    (8150, "biological_process", 'P', 0),
    (1, "metabolism", 'P', 8150),
    (2, "glycolysis", 'P', 1),
    (3, "fermentation", 'P', 1),
    (4, "flight", 'P', 8150),
    (3674, "molecular_function", 'F', 0),
    (5, "kinase activity", 'F', 3674),
    (5575, "cellular_component", 'C', 0),
    (32991, "protein-containing complex", 'C', 5575),
    (6, "ribosome", 'C', 32991),
    (7, "nucleus", 'C', 5575),
    (8, "<script>alert(1)</script>", 'P', 8150),
];

fn go(number: u32) -> String {
    format!("GO:{number:07}")
}

/// Metabolism is the slim, and is not for annotation.
fn ontology() -> String {
    let stanzas = TERMS.map(|(number, name, aspect, parent)| {
        let root = TERMS.iter().find(|root| root.2 == aspect).unwrap();
        let mut stanza =
            format!("[Term]\nid: {}\nname: {name}\nnamespace: {}\n", go(number), root.1);
        stanza.extend((parent > 0).then(|| format!("is_a: {}\n", go(parent))));
        stanza.extend((number == 1).then_some("subset: tiny\nsubset: gocheck_do_not_annotate\n"));
        stanza.extend((number == 2).then_some("alt_id: GO:0000022\n"));
        stanza
    });
    format!("format-version: 1.2\ndata-version: releases/2020-01-01\n\n{}", stanzas.join("\n"))
}

/// From `(gene, qualifier, term)`.
fn gaf<'a>(rows: impl IntoIterator<Item = (&'a str, &'a str, u32)>) -> String {
    let lines = rows.into_iter().map(|(gene, qualifier, term)| {
        let aspect = TERMS.iter().find(|known| known.0 == term).unwrap().2;
        let term = go(term);
        format!("DB\t{gene}\t{gene}p\t{qualifier}\t{term}\tPMID:1\tIDA\t\t{aspect}\t\t\tprotein\ttaxon:4932\t20200101\tDB\t\t")
    });
    format!("!gaf-version: 2.1\n{}\n", lines.format("\n"))
}

fn scores<'a>(rows: impl IntoIterator<Item = (&'a str, u32, f32)>) -> String {
    rows.into_iter().map(|(gene, term, score)| format!("{gene}\t{}\t{score}\n", go(term))).join("")
}

/// A project whose one run, `tool`, has exactly these scores. `u1` and `=1+1` have no labels.
fn scored() -> Scratch {
    let labels =
        ["a", "b", "SEPT2"].into_iter().flat_map(|gene| [2, 5, 7].map(|term| (gene, "", term)));
    let known = gaf(labels.chain([("c", "", 3), ("d", "", 4), ("a", "NOT", 4)]));
    let predicted = scores([
        ("a", 2, 0.9),
        ("a", 3, 0.4),
        ("a", 4, 0.2),
        ("SEPT2", 5, 0.35),
        ("u1", 3, 0.8),
        ("u1", 1, 0.85),
        ("u1", 4, 0.05),
        ("u1", 6, 0.7),
        ("u1", 7, 0.1),
        ("=1+1", 8, 0.6),
    ]);
    let scratch = Scratch::new();
    scratch.write("go.obo", ontology()).write("known.gaf", known).write("tool.tsv", predicted);
    scratch.ok("import p.termwise go.obo known.gaf");
    scratch.ok("score p.termwise tool.tsv");
    scratch
}

/// Imports a constraint that makes the term impossible for the genes of yeast.
fn rule_out_in_fungi(scratch: &Scratch, term: u32) {
    let term = go(term);
    let constraints = format!(
        "format-version: 1.2\n\n[Term]\nid: {term}\nrelationship: never_in_taxon NCBITaxon:4751\n"
    );
    let taxa = "format-version: 1.2\n\n[Term]\nid: NCBITaxon:4751\nname: Fungi\n\n\
                [Term]\nid: NCBITaxon:4932\nname: Saccharomyces cerevisiae\nis_a: NCBITaxon:4751\n";
    scratch.write("constraints.obo", constraints).write("taxa.obo", taxa);
    scratch.ok("import p.termwise constraints.obo taxa.obo");
}

type Record = BTreeMap<String, String>;

fn records(tsv: &str) -> Vec<Record> {
    let cells = |line: &str| line.split('\t').map(str::to_owned).collect_vec();
    let header = cells(tsv.lines().next().unwrap());
    tsv.lines().skip(1).map(|line| header.iter().cloned().zip_eq(cells(line)).collect()).collect()
}

fn exported(scratch: &Scratch, options: &str) -> Vec<Record> {
    records(&scratch.ok(&format!("export p.termwise -o - {options}")))
}

/// The rows of an export as `gene:term`, with the term by its number.
fn pairs(scratch: &Scratch, options: &str) -> String {
    let pair =
        |row: &Record| format!("{}:{}", row["gene"], row["term"][3..].trim_start_matches('0'));
    exported(scratch, options).iter().map(pair).join(" ")
}
