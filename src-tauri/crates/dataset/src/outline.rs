use std::collections::BTreeMap;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use termwise_evidence::Shape;
use termwise_matrix::Dense;
use termwise_ontology::Term;
use termwise_source::{Annotation, Content, Gene, Kind, Name, Reading, Source};
use ts_rs::TS;

use crate::blocks::Material;
use crate::papers::cited_papers;

/// How the format of a table that was computed from all of a project's sequences starts.
pub const EMBEDDINGS_FORMAT: &str = "Embeddings by ";
const SEQUENCES: &str = "sequences";

/// A source with its outline. Its contents need only be loaded if a [`crate::Plan`] uses it.
#[derive(Debug, Clone)]
pub struct Entry {
    pub source: Source,
    pub outline: Outline,
}

impl From<Source> for Entry {
    fn from(source: Source) -> Self {
        Self { outline: Outline::of(&source.reading), source }
    }
}

impl Entry {
    pub fn name(&self) -> &str {
        &self.source.name
    }

    pub fn contents(&self) -> &[Content] {
        &self.source.reading.contents
    }

    /// Whether a few genes of another species among its names are meant, and not strays.
    pub(crate) fn mixes_species(&self) -> bool {
        let Reading { kind, format, taxon, .. } = &self.source.reading;
        taxon.is_none() && (*kind == Kind::Hits || format.starts_with(EMBEDDINGS_FORMAT))
    }

    pub(crate) fn annotations(&self) -> impl Iterator<Item = &Annotation> {
        self.contents().iter().flat_map(|content| match content {
            Content::Annotations(annotations) => annotations.as_slice(),
            _ => &[],
        })
    }
}

/// Enough about a source to choose it for a run and to say how its ids match, without loading it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outline {
    pub counts: Vec<Count>,
    /// The genes that its annotations are about, as written.
    pub annotated: Vec<Name>,
    /// The genes that its evidence is about, as written. Of hits, the subjects.
    pub described: Vec<Name>,
    /// The terms that it refers to, as written.
    pub terms: Vec<Name>,
    /// The papers that its annotations cite.
    pub cited: Vec<Name>,
    /// How many annotations have each evidence code. Those with none are under "".
    pub codes: BTreeMap<Name, usize>,
    pub shapes: Vec<Shape>,
    pub columns: Vec<String>,
    /// The prefix of the terms that it defines, such as `GO`; empty if they have none.
    pub defines: Option<String>,
    /// It says what genes are called.
    pub names_genes: bool,
    /// It vouches for its genes under their own ids, as a GAF does.
    pub lists_genes: bool,
    /// How many of those share their symbol with one before them.
    pub further_products: usize,
    pub names_terms: bool,
    /// No column of its evidence tells any two genes apart.
    pub is_constant: bool,
    /// All its evidence is copied from a database of annotations.
    pub holds_the_answer: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "SourceCount")]
pub struct Count {
    /// A plural, such as "genes".
    pub what: String,
    pub count: usize,
}

impl Outline {
    pub fn of(reading: &Reading) -> Self {
        let mut outline = Self::default();
        reading.contents.iter().for_each(|content| outline.add(content));
        let materials = Material::all_in(reading);
        outline.holds_the_answer = materials.iter().any(Material::holds_the_answer);
        outline.shapes = materials.iter().map(Material::shape).unique().collect();
        outline.described = distinct(materials.iter().flat_map(Material::described));
        outline.is_constant = outline.described.len() > 1 && Material::are_constant(&materials);
        let mut lists = [&outline.annotated, &outline.described];
        lists.sort_by_key(|list| list.len());
        let fewer = HashSet::from_iter(lists[0]);
        let count = fewer.len() + lists[1].iter().filter(|gene| !fewer.contains(gene)).count();
        if !lists.into_iter().flatten().all(|gene| crate::is_paper(gene)) {
            outline.counts.insert(0, Count { what: "genes".to_owned(), count });
        }
        outline
    }

    fn add(&mut self, content: &Content) {
        match content {
            Content::Ontology(terms) => self.add_ontology(terms),
            Content::Annotations(annotations) => self.add_annotations(annotations),
            Content::TermNames(names) => {
                self.names_terms = true;
                self.count("term names", names.len());
            }
            Content::Slim(terms) => {
                self.terms = distinct(terms);
                self.count("slim terms", terms.len());
            }
            Content::TaxonConstraints(constraints) => self.count("constraints", constraints.len()),
            Content::Taxonomy(taxa) => self.count("taxa", taxa.len()),
            Content::Genes(genes) => {
                let symbols =
                    genes.iter().filter_map(|gene| Some((gene.symbol.as_ref()?, gene.taxon)));
                self.further_products = symbols.clone().count() - HashSet::from_iter(symbols).len();
                self.lists_genes = true;
                self.add_names(genes);
            }
            Content::Aliases(genes) => self.add_names(genes),
            Content::Table(table) => {
                let missing = count_where(&table.values, f32::is_nan);
                self.columns = table.columns.clone();
                self.count("rows", table.genes.len());
                self.count("columns", table.columns.len());
                self.count("missing values", missing);
                let non_zero = count_where(&table.values, |value| value.abs() > 0.0);
                self.counts.push(Count { what: "non-zero values".to_owned(), count: non_zero });
            }
            Content::Features(features) => {
                self.count("features", features.features.len());
                self.count("non-zero values", features.counts.cells().len());
            }
            Content::FeatureMap(pairs) => {
                self.terms = distinct(pairs.iter().map(|(_, term)| term));
                self.count("features", distinct(pairs.iter().map(|(feature, _)| feature)).len());
                self.count("mappings", pairs.len());
            }
            Content::Text(documents) => self.count("texts", documents.len()),
            Content::Network(network) => {
                let edges = network.channels.iter().map(|channel| channel.weights.cells().len());
                self.columns =
                    network.channels.iter().map(|channel| channel.name.clone()).collect();
                self.count("edges", edges.max().unwrap_or(0));
            }
            Content::Sequences(sequences) => {
                self.count(SEQUENCES, sequences.len());
                self.count("residues", sequences.iter().map(|each| each.residues.len()).sum());
            }
            Content::Hits(hits) => self.count("hits", hits.bit_scores.cells().len()),
            Content::Predictions(predictions) => {
                self.terms = distinct(self.terms.iter().chain(&predictions.terms));
                self.count("scores", predictions.scores.cells().len());
            }
        }
    }

    fn add_names(&mut self, genes: &[Gene]) {
        self.names_genes = true;
        let names = genes.iter().map(|gene| gene.synonyms.len() + gene.symbol.iter().len());
        self.count("aliases", names.sum());
    }

    fn add_ontology(&mut self, terms: &[Term]) {
        let prefixes = terms.iter().map(|term| term.id.split_once(':').map_or("", |id| id.0));
        let commonest =
            prefixes.counts().into_iter().max_by_key(|&(prefix, count)| (count, prefix));
        self.defines = commonest.map(|(prefix, _)| prefix.to_owned());
        let obsolete = terms.iter().filter(|term| term.obsolete).count();
        self.count("terms", terms.len() - obsolete);
        self.count("obsolete terms", obsolete);
    }

    fn add_annotations(&mut self, annotations: &[Annotation]) {
        let count_codes = || {
            let mut codes = IndexMap::<_, usize, RandomState>::default();
            annotations.iter().for_each(|each| *codes.entry(&each.code).or_default() += 1);
            codes
                .into_iter()
                .map(|(code, count)| (code.clone().unwrap_or_default(), count))
                .collect()
        };
        ((self.codes, self.annotated), self.terms) = rayon::join(
            || (count_codes(), distinct(annotations.iter().map(|annotation| &annotation.gene))),
            || distinct(annotations.iter().map(|annotation| &annotation.term)),
        );
        let references = distinct(annotations.iter().flat_map(|annotation| &annotation.references));
        let papers = references.iter().flat_map(|references| cited_papers(references));
        self.cited = papers.unique().map(Name::from).collect();
        self.count("annotations", annotations.len());
        self.count("NOT annotations", annotations.iter().filter(|each| each.negated).count());
    }

    fn count(&mut self, what: &str, count: usize) {
        if count > 0 {
            self.counts.push(Count { what: what.to_owned(), count });
        }
    }

    /// UniProt's tables hold sequences beside annotations, so a source's kind does not tell.
    pub fn has_sequences(&self) -> bool {
        self.counts.iter().any(|count| count.what == SEQUENCES)
    }

    pub fn has_annotations(&self) -> bool {
        !self.annotated.is_empty()
    }
}

fn count_where(values: &Dense, passes: impl Fn(f32) -> bool + Sync) -> usize {
    let in_row = |row: &[f32]| row.iter().map(|&value| u32::from(passes(value))).sum::<u32>();
    values.par_rows().map(|row| in_row(row) as usize).sum()
}

/// Each name once, in the order of first appearance.
fn distinct<'a>(names: impl IntoIterator<Item = &'a Name>) -> Vec<Name> {
    let mut seen = IndexSet::<_, RandomState>::default();
    names.into_iter().dedup().for_each(|name| _ = seen.insert(name));
    seen.into_iter().cloned().collect()
}
