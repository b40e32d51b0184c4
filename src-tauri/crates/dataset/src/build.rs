//! Joins the sources of a plan.

use foldhash::HashMap;
use itertools::Itertools;
use termwise_evidence::{Block, Evidence, Values};
use termwise_ontology::Ontology;
use termwise_source::{Content, Kind, Name};

use crate::blocks::{Family, Material, Piece, own_rows};
use crate::groups::{RELATED_IDENTITY, assign_groups};
use crate::labels::{Labeller, idle_filters, no_labels};
use crate::matching::Matched;
use crate::{
    BlockLayout, Columns, Dataset, DatasetError, DatasetGene, Entry, GeneIndex, Layout, Plan,
    Selection, assemble_ontology, slim_terms,
};

/// Builds the dataset from entries whose planned sources are loaded.
pub fn build(
    mut entries: Vec<Entry>,
    plan: &Plan,
    selection: &Selection,
) -> Result<Dataset, DatasetError> {
    let ontology = assemble_ontology(&mut entries, plan)?;
    if ontology.terms().is_empty() {
        return Err(DatasetError::NoOntology);
    }
    let index = GeneIndex::new(&entries, plan, selection.by_gene);
    let mut matched = Matched::new(&entries, plan, selection, &ontology, index)?;
    let mut genes = matched.number_genes();
    let Matched { claims, later, families, relatives, mut notes, .. } = matched;

    let tasks = Labeller {
        ontology: &ontology,
        selection,
        gene_count: genes.len(),
        claims: &claims,
        later: selection.later.as_ref().map(|_| later.as_slice()),
        circular_codes: families
            .iter()
            .flat_map(|family| family.material().circular_codes())
            .copied()
            .collect(),
        slim: selection
            .slim
            .as_ref()
            .map(|name| slim_terms(name, &entries, &ontology))
            .transpose()?,
    }
    .tasks();
    if tasks.is_empty() {
        return Err(no_labels(&claims, selection, &ontology));
    }
    notes.extend(idle_filters(&claims, selection));

    let (blocks, layouts) = blocks(&families, &relatives, genes.len(), selection, &ontology);
    notes.extend(group(&mut genes, &blocks, &relatives));
    let feature_map = feature_map(&entries, plan, &ontology, &blocks);
    let layout =
        Layout { gene_count: genes.len(), blocks: layouts, feature_map: feature_map.clone() };
    let names = |places: &[usize]| {
        places.iter().map(|&place| entries[place].name().to_owned()).collect_vec()
    };
    let evidence_names =
        families.iter().flat_map(|family| &family.0).map(|piece| piece.source.name.clone());
    let inputs = [&plan.ontology, &plan.names].into_iter().flat_map(|places| names(places));
    Ok(Dataset {
        evidence: Evidence { feature_map, ..Evidence::new(genes.len(), blocks) },
        genes,
        tasks,
        ontology_release: plan.ontology_release(&entries),
        layout,
        inputs: inputs.chain(evidence_names).chain(names(&plan.auxiliary)).unique().collect(),
        notes: plan.notes.iter().cloned().chain(notes).unique().collect(),
        ontology,
    })
}

fn blocks(
    families: &[Family],
    hits: &[Piece],
    gene_count: usize,
    selection: &Selection,
    ontology: &Ontology,
) -> (Vec<Block>, Vec<BlockLayout>) {
    let sequences =
        families.iter().find(|family| matches!(family.material(), Material::Sequences(_)));
    let (mut blocks, mut layouts) = (Vec::<Block>::new(), Vec::new());
    for family in families.iter().filter(|family| selection.takes(family.material().shape())) {
        let mut block = family.block(gene_count, &|id| current_ids(ontology, id).collect());
        if blocks.iter().any(|other| other.name == block.name) {
            block.name = format!("{} ({})", block.name, family.material().kind());
        }
        let columns = match (&block.values, family.material()) {
            (Values::Table { columns, .. }, Material::Sequences(_)) => {
                Columns::Composition(columns.clone())
            }
            (Values::Table { columns, .. }, _) => Columns::Table(columns.clone()),
            (Values::Features { features, .. }, _) => Columns::Features(features.clone()),
            (Values::Text { words, .. }, _) => Columns::Text(words.clone()),
            (Values::Scores { terms, .. }, _) => Columns::Scores(terms.clone()),
            (Values::Network { .. }, _) => Columns::Network,
            (Values::Hits { .. }, _) => {
                let searched = sequences.iter().flat_map(|family| family.genes());
                block.bags = own_rows(gene_count, family.genes().chain(searched));
                Columns::Hits(references(sequences.iter().flat_map(|family| &family.0).chain(hits)))
            }
        };
        layouts.push(BlockLayout { name: block.name.clone(), columns });
        blocks.push(block);
    }
    (blocks, layouts)
}

fn references<'a>(pieces: impl Iterator<Item = &'a Piece<'a>>) -> Vec<(Name, u32)> {
    let named = pieces.flat_map(|piece| {
        let rows = piece.material.names().into_iter().enumerate();
        rows.filter_map(|(row, name)| Some((name.clone(), piece.owner(row)?)))
    });
    named.unique().collect()
}

/// Assigns the fold groups, and says so if related genes had to be parted.
fn group(genes: &mut [DatasetGene], blocks: &[Block], hits: &[Piece]) -> Option<String> {
    let mut relatives = Vec::new();
    for piece in hits {
        if let Material::Hits(hits) = piece.material {
            let pairs = piece.pairs(&hits.bit_scores).zip(piece.pairs(&hits.identities));
            let close = pairs.filter(|(_, identity)| identity.2 >= RELATED_IDENTITY);
            relatives.extend(close.map(|((gene, other, score), _)| (score, gene, other)));
        }
    }
    let parted = assign_groups(genes, blocks, relatives);
    (parted > 0).then(|| {
        format!(
            "Chains of similar sequences tie too many genes together for one fold, so the {parted} \
             weakest such hits may cross folds."
        )
    })
}

fn current_ids<'a>(ontology: &'a Ontology, id: &str) -> impl Iterator<Item = String> + use<'a> {
    let terms = ontology.resolve(id).terms().to_vec();
    terms.into_iter().map(|term| ontology.term(term).id.clone())
}

fn auxiliary<'a>(
    entries: &'a [Entry],
    plan: &Plan,
    kind: Kind,
) -> impl Iterator<Item = &'a Content> {
    let planned = plan.auxiliary.iter().map(|&place| &entries[place]);
    planned.filter(move |entry| entry.source.reading.kind == kind).flat_map(Entry::contents)
}

/// The pairs whose features the blocks have, with current term ids and their ancestors.
fn feature_map(
    entries: &[Entry],
    plan: &Plan,
    ontology: &Ontology,
    blocks: &[Block],
) -> Vec<(String, String)> {
    let features = blocks.iter().flat_map(|block| match &block.values {
        Values::Features { features, .. } => features.as_slice(),
        _ => &[],
    });
    let features: HashMap<String, &String> =
        features.map(|name| (name.to_uppercase(), name)).collect();
    let pairs = auxiliary(entries, plan, Kind::FeatureMap).flat_map(|content| match content {
        Content::FeatureMap(pairs) => pairs.as_slice(),
        _ => &[],
    });
    let present =
        pairs.filter_map(|(feature, term)| Some((*features.get(&*feature.to_uppercase())?, term)));
    let implied = present.flat_map(|(feature, id)| {
        let terms = ontology.with_ancestors(ontology.resolve(id).terms().iter().copied());
        terms.into_iter().map(|term| (feature.clone(), ontology.term(term).id.clone()))
    });
    implied.sorted().dedup().collect()
}
