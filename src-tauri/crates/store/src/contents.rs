//! What a source holds: a list of contents, each kept as rows or as a blob.

use itertools::Itertools;
use rusqlite::{Connection, Row, params};
use serde::{Serialize, de::DeserializeOwned};
use termwise_source::Content;

use crate::Fault;
use crate::blob::{Decoder, Effort, decode, encode, encode_frames};
use crate::rows::Rows;

const OUTLINE: &str = "outline";
/// The type of a row that holds more of the blob above it. SQLite copies a blob several times over
/// while it saves it, and refuses one of a gigabyte.
const CONTINUED: &str = "continued";

/// How much of a source to load.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Terms as in `Data`, genes and aliases: what it takes to resolve ids.
    Names,
    /// Everything but the definitions and synonyms of terms.
    Data,
    Full,
}

/// The contents of one source.
pub struct Contents<'a> {
    db: &'a Connection,
    source: u32,
}

/// The rowid and type of a row.
type Listed = (i64, String);

impl<'a> Contents<'a> {
    pub fn of(db: &'a Connection, source: u32) -> Self {
        Self { db, source }
    }

    pub fn add_outline(&self, outline: &impl Serialize) -> Result<(), Fault> {
        self.insert(OUTLINE, Some(&encode(outline)?))
    }

    pub fn outline<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        let sql = "SELECT data FROM contents WHERE source = ?1 AND type = ?2";
        let read = |row: &Row| decode(row.get_ref(0)?.as_blob()?);
        self.db.query_row_and_then(sql, params![self.source, OUTLINE], read)
    }

    pub fn add(&self, content: &Content) -> Result<(), Fault> {
        let rows = Rows::of(self.db, self.source);
        let listed_as = |content_type| move |()| self.insert(content_type, None);
        match content {
            Content::Ontology(terms) => rows.add_terms(terms).and_then(listed_as("terms")),
            Content::Genes(genes) => rows.add_genes(genes, false).and_then(listed_as("genes")),
            Content::Aliases(genes) => rows.add_genes(genes, true).and_then(listed_as("aliases")),
            Content::Annotations(list) => {
                rows.add_annotations(list).and_then(listed_as("annotations"))
            }
            Content::TermNames(names) => self.add_blob("term-names", names),
            Content::Slim(terms) => self.add_blob("slim", terms),
            Content::TaxonConstraints(rules) => self.add_blob("taxon-constraints", rules),
            Content::Taxonomy(taxa) => self.add_blob("taxonomy", taxa),
            Content::Table(table) => self.add_frames("table", table, Effort::Least),
            Content::Features(features) => self.add_blob("features", features),
            Content::FeatureMap(pairs) => self.add_blob("feature-map", pairs),
            Content::Text(documents) => self.add_blob("text", documents),
            Content::Network(network) => self.add_blob("network", network),
            Content::Sequences(sequences) => self.add_blob("sequences", sequences),
            Content::Hits(hits) => self.add_blob("hits", hits),
            Content::Predictions(scores) => self.add_blob("predictions", scores),
        }
    }

    pub fn read(&self, detail: Detail) -> Result<Vec<Content>, Fault> {
        let sql = "SELECT rowid, type FROM contents WHERE source = ? AND type != ? ORDER BY rowid";
        let mut statement = self.db.prepare(sql)?;
        let listed = statement.query_map(params![self.source, OUTLINE], |row| row.try_into())?;
        let listed: Vec<Listed> = listed.try_collect()?;
        let rows = Rows::of(self.db, self.source);
        let (mut contents, mut read_from_rows) = (Vec::new(), Vec::new());
        for frames in listed.chunk_by(|_, (_, next)| next == CONTINUED) {
            let (_, content_type) = &frames[0];
            let content = match content_type.as_str() {
                // Two contents of one type share their rows.
                _ if read_from_rows.contains(&content_type) => continue,
                "terms" => Content::Ontology(rows.terms(detail == Detail::Full)?),
                "genes" => Content::Genes(rows.genes(false)?),
                "aliases" => Content::Aliases(rows.genes(true)?),
                _ if detail == Detail::Names => continue,
                "annotations" => Content::Annotations(rows.annotations()?),
                _ => {
                    contents.push(from_blob(content_type, self.blob(frames)?)?);
                    continue;
                }
            };
            contents.push(content);
            read_from_rows.push(content_type);
        }
        Ok(contents)
    }

    fn add_blob(&self, content_type: &str, value: &impl Serialize) -> Result<(), Fault> {
        self.add_frames(content_type, value, Effort::Usual)
    }

    fn add_frames(
        &self,
        mut content_type: &str,
        value: &impl Serialize,
        effort: Effort,
    ) -> Result<(), Fault> {
        encode_frames(value, effort, |frame| {
            self.insert(std::mem::replace(&mut content_type, CONTINUED), Some(frame))
        })
    }

    fn insert(&self, content_type: &str, data: Option<&[u8]>) -> Result<(), Fault> {
        let sql = "INSERT OR FAIL INTO contents VALUES (?, ?, ?)";
        Ok(self.db.execute(sql, params![self.source, content_type, data]).map(drop)?)
    }

    fn blob(&self, frames: &[Listed]) -> Result<Decoder, Fault> {
        let sql = "SELECT data FROM contents WHERE rowid = ?";
        let mut decoder = Decoder::for_frames(frames.len());
        for (rowid, _) in frames {
            self.db
                .query_row_and_then(sql, [rowid], |row| decoder.add(row.get_ref(0)?.as_blob()?))?;
        }
        Ok(decoder)
    }
}

fn from_blob(content_type: &str, blob: Decoder) -> Result<Content, Fault> {
    Ok(match content_type {
        "term-names" => Content::TermNames(blob.finish()?),
        "slim" => Content::Slim(blob.finish()?),
        "taxon-constraints" => Content::TaxonConstraints(blob.finish()?),
        "taxonomy" => Content::Taxonomy(blob.finish()?),
        "table" => Content::Table(blob.finish()?),
        "features" => Content::Features(blob.finish()?),
        "feature-map" => Content::FeatureMap(blob.finish()?),
        "text" => Content::Text(blob.finish()?),
        "network" => Content::Network(blob.finish()?),
        "sequences" => Content::Sequences(blob.finish()?),
        "hits" => Content::Hits(blob.finish()?),
        "predictions" => Content::Predictions(blob.finish()?),
        other => return Err(Fault::damaged(format!("it holds unknown content, \"{other}\""))),
    })
}
