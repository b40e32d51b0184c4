//! What there is to write.

use std::cmp::Ordering;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use termwise_ontology::{Aspect, Ontology};
use termwise_source::Gene;
use ts_rs::TS;

const PROTEIN_COMPLEX: &str = "GO:0032991";
const DO_NOT_ANNOTATE: &str = "gocheck_do_not_annotate";

/// Where predictions come from.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stamp {
    pub run: String,
    pub method: String,
    /// Of the ontology.
    pub release: Option<String>,
    /// Of Termwise, when it made the run.
    pub version: String,
    /// Today, as `YYYY-MM-DD`.
    pub date: String,
    /// Who answers for the predictions.
    pub author: String,
    /// A description of the method, as `DB:accession`.
    pub reference: Option<String>,
    /// Further facts as `(name, value)`, for the formats that have room for them.
    pub details: Vec<(String, String)>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TermEntry {
    pub id: String,
    pub name: String,
    pub aspect: Aspect,
    /// A protein-containing complex, which a gene product is part of and not located in.
    pub is_complex: bool,
    /// Obsolete, or marked by GO as not for annotation.
    pub is_barred: bool,
}

impl TermEntry {
    /// A term with what this ontology says of it.
    pub fn new(id: &str, name: &str, aspect: Aspect, ontology: &Ontology) -> Self {
        let term = ontology.find(id);
        let complex = ontology.find(PROTEIN_COMPLEX).filter(|_| aspect == Aspect::Cc);
        Self {
            id: id.to_owned(),
            name: name.to_owned(),
            aspect,
            is_complex: complex.is_some_and(|top| ontology.with_ancestors(term).contains(&top)),
            is_barred: term.map(|term| ontology.term(term)).is_some_and(|term| {
                term.obsolete || term.subsets.iter().any(|subset| subset == DO_NOT_ANNOTATE)
            }),
        }
    }

    pub(super) fn name_or_id(&self) -> &str {
        if self.name.is_empty() { &self.id } else { &self.name }
    }
}

/// How a prediction stands to the annotations.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Standing {
    New,
    /// The gene is annotated with this very term.
    Direct,
    /// It is annotated with a term below this one.
    Inherited,
    /// A NOT annotation rules the term out.
    ContradictsNot,
}

impl Standing {
    pub fn is_known(self) -> bool {
        matches!(self, Self::Direct | Self::Inherited)
    }
}

/// One prediction.
#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    pub gene: &'a Gene,
    pub term: &'a TermEntry,
    pub score: f32,
    /// Held out, of the list down to this score.
    pub precision: Option<f32>,
    pub standing: Standing,
    /// Whether none of the gene's other rows is below this term.
    pub is_specific: bool,
    /// The proteins and domains behind it, each as `DB:accession`.
    pub support: &'a [String],
}

impl Row<'_> {
    pub fn may_be_annotation(&self) -> bool {
        !self.term.is_barred && self.standing != Standing::ContradictsNot
    }

    fn shares_gene(&self, other: &Self) -> bool {
        self.by_gene_id(other).is_eq()
    }

    fn by_gene_id(&self, other: &Self) -> Ordering {
        if std::ptr::eq(self.gene, other.gene) {
            Ordering::Equal
        } else {
            self.gene.id.cmp(&other.gene.id)
        }
    }

    /// The best first; of equals, the most specific.
    fn by_rank(&self, other: &Self) -> Ordering {
        (other.score.total_cmp(&self.score))
            .then_with(|| self.by_gene_id(other))
            .then_with(|| other.is_specific.cmp(&self.is_specific))
            .then_with(|| self.term.id.cmp(&other.term.id))
    }
}

pub(super) fn ranked<'r, 'a>(rows: &'r mut [Row<'a>]) -> &'r [Row<'a>] {
    rows.par_sort_unstable_by(Row::by_rank);
    rows
}

/// The rows of one gene, in the stretches in which they came.
pub(super) struct GeneRows<'r, 'a>(Vec<&'r [Row<'a>]>);

impl<'r, 'a> GeneRows<'r, 'a> {
    /// Gene after gene by id.
    pub fn all_in(rows: &'r [Row<'a>]) -> Vec<Self> {
        let mut stretches: Vec<&[Row]> = rows.chunk_by(Row::shares_gene).collect();
        stretches.sort_by_key(|rows| &rows[0].gene.id);
        let genes = stretches.chunk_by(|left, right| left[0].shares_gene(&right[0]));
        genes.map(|stretches| Self(stretches.to_vec())).collect()
    }

    pub fn gene(&self) -> &'a Gene {
        self.0[0][0].gene
    }

    pub fn iter(&self) -> impl Iterator<Item = &'r Row<'a>> {
        self.0.iter().copied().flatten()
    }

    pub fn ranked(&self) -> impl Iterator<Item = &'r Row<'a>> {
        self.iter().sorted_unstable_by(|left, right| left.by_rank(right))
    }
}
