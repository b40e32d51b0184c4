//! Terms, genes, annotations and problems, which are kept as rows for users to query.

use std::str::FromStr;

use itertools::Itertools;
use rusqlite::types::{ToSqlOutput, Value, ValueRef};
use rusqlite::{Connection, Row};
use serde::{Serialize, de::DeserializeOwned};
use termwise_ontology::{Parent, Relation, Term};
use termwise_source::{Annotation, Gene, Name, Names, Problem};

use crate::Fault;

const TABLES: [&str; 5] = ["terms", "genes", "annotation_texts", "annotation_rows", "problems"];
/// Inserting many rows with one statement is several times faster than one by one.
const ROWS_PER_INSERT: usize = 64;

type Field<'a> = ToSqlOutput<'a>;

/// The rows of one source.
pub struct Rows<'a> {
    db: &'a Connection,
    first_key: i64,
    last_key: i64,
}

impl<'a> Rows<'a> {
    pub fn of(db: &'a Connection, source: u32) -> Self {
        let first_key = i64::from(source) << 32;
        Self { db, first_key, last_key: first_key + i64::from(u32::MAX) }
    }

    pub fn add_terms(&self, terms: &[Term]) -> Result<(), Fault> {
        let rows = terms.iter().map(|term| {
            let parents = |relation| {
                let related = term.parents.iter().filter(|parent| parent.relation == relation);
                list(&related.map(|parent| &parent.id).collect_vec())
            };
            [
                text(&term.id),
                text(&term.name),
                text(term.aspect.into()),
                term.obsolete.into(),
                parents(Relation::IsA),
                parents(Relation::PartOf),
                list(&term.alt_ids),
                list(&term.replaced_by),
                list(&term.consider),
                list(&term.subsets),
                list(&term.synonyms),
                text(&term.definition),
            ]
        });
        self.insert("terms", rows)
    }

    /// Without `prose`, definitions and synonyms are left empty.
    pub fn terms(&self, prose: bool) -> Result<Vec<Term>, Fault> {
        let columns = format!(
            "id, name, aspect, obsolete, is_a, part_of, alt_ids, replaced_by, consider, subsets, {}",
            if prose { "synonyms, definition" } else { "NULL, ''" }
        );
        self.select("terms", &columns, |row| {
            let parents = |column, relation| -> Result<_, Fault> {
                Ok(read_list(row, column)?.into_iter().map(move |id| Parent { id, relation }))
            };
            Ok(Term {
                id: row.get(0)?,
                name: row.get(1)?,
                aspect: parse(row.get_ref(2)?.as_str()?)?,
                obsolete: row.get(3)?,
                parents: parents(4, Relation::IsA)?.chain(parents(5, Relation::PartOf)?).collect(),
                alt_ids: read_list(row, 6)?,
                replaced_by: read_list(row, 7)?,
                consider: read_list(row, 8)?,
                subsets: read_list(row, 9)?,
                synonyms: read_list(row, 10)?,
                definition: row.get(11)?,
            })
        })
    }

    pub fn add_genes(&self, genes: &[Gene], alias_only: bool) -> Result<(), Fault> {
        let rows = genes.iter().map(|gene| {
            [
                text(&gene.id),
                optional(gene.database.as_deref().map(text)),
                optional(gene.symbol.as_deref().map(text)),
                optional(gene.description.as_deref().map(text)),
                list(&gene.synonyms),
                optional(gene.product_type.as_deref().map(text)),
                optional(gene.taxon),
                alias_only.into(),
            ]
        });
        self.insert("genes", rows)
    }

    pub fn genes(&self, alias_only: bool) -> Result<Vec<Gene>, Fault> {
        let table = format!("(SELECT * FROM genes WHERE alias_only = {alias_only})");
        let columns = "id, database, symbol, description, synonyms, product_type, taxon";
        self.select(&table, columns, |row| {
            Ok(Gene {
                id: row.get_ref(0)?.as_str()?.into(),
                database: read_name(row, 1)?,
                symbol: read_name(row, 2)?,
                description: read_name(row, 3)?,
                synonyms: read_list(row, 4)?,
                product_type: read_name(row, 5)?,
                taxon: row.get(6)?,
            })
        })
    }

    pub fn add_annotations(&self, annotations: &[Annotation]) -> Result<(), Fault> {
        let mut texts = Names::default();
        self.annotation_texts()?.iter().for_each(|known| _ = texts.number(known));
        let known = texts.list().len();
        let mut number = |name: Option<&Name>| optional(name.map(|name| texts.number(name)));
        let rows = annotations.iter().map(|annotation| {
            [
                number(Some(&annotation.gene)),
                number(Some(&annotation.term)),
                annotation.negated.into(),
                number(annotation.relation.as_ref()),
                number(annotation.code.as_ref()),
                number(annotation.references.as_ref()),
            ]
        });
        self.insert("annotation_rows", rows)?;
        self.insert("annotation_texts", texts.list()[known..].iter().map(|name| [text(name)]))
    }

    pub fn annotations(&self) -> Result<Vec<Annotation>, Fault> {
        let texts = self.annotation_texts()?;
        let text = |number: i64| {
            let found = texts.get(number as usize).cloned();
            found.ok_or_else(|| Fault::damaged("an annotation has lost its text"))
        };
        self.select("annotation_rows", "gene, term, negated, relation, code, refs", |row| {
            let optional = |column| row.get_ref(column)?.as_i64_or_null()?.map(text).transpose();
            Ok(Annotation {
                gene: text(row.get(0)?)?,
                term: text(row.get(1)?)?,
                negated: row.get(2)?,
                relation: optional(3)?,
                code: optional(4)?,
                references: optional(5)?,
            })
        })
    }

    fn annotation_texts(&self) -> Result<Vec<Name>, Fault> {
        self.select("annotation_texts", "text", |row| Ok(row.get_ref(0)?.as_str()?.into()))
    }

    pub fn add_problems(&self, problems: &[Problem]) -> Result<(), Fault> {
        let rows = problems.iter().map(|problem| {
            [text(problem.severity.into()), optional(problem.line), text(&problem.message)]
        });
        self.insert("problems", rows)
    }

    pub fn problems(&self) -> Result<Vec<Problem>, Fault> {
        self.select("problems", "severity, line, message", |row| {
            let severity = parse(row.get_ref(0)?.as_str()?)?;
            Ok(Problem { severity, line: row.get(1)?, message: row.get(2)? })
        })
    }

    pub fn delete(&self) -> Result<(), Fault> {
        for table in TABLES {
            let sql = format!("DELETE FROM {table} WHERE key BETWEEN ?1 AND ?2");
            self.db.execute(&sql, [self.first_key, self.last_key])?;
        }
        Ok(())
    }

    /// Appends rows. The source must be the newest, because SQLite counts on from the largest key.
    fn insert<'f, const WIDTH: usize>(
        &self,
        table: &str,
        mut rows: impl ExactSizeIterator<Item = [Field<'f>; WIDTH]>,
    ) -> Result<(), Fault> {
        let Some(others) = rows.len().checked_sub(1) else { return Ok(()) };
        let blanks = ["?"; WIDTH].join(",");
        let mut append = |key: &str, rows_at_once: usize, times: usize| -> Result<(), Fault> {
            let values = vec![format!("({key},{blanks})"); rows_at_once].join(",");
            // FAIL spares SQLite a journal for each statement; the transaction undoes the rest.
            let sql = format!("INSERT OR FAIL INTO {table} VALUES {values}");
            let mut statement = self.db.prepare(&sql)?;
            for _ in 0..times {
                for (index, field) in rows.by_ref().take(rows_at_once).flatten().enumerate() {
                    statement.raw_bind_parameter(index + 1, field)?;
                }
                statement.raw_execute()?;
            }
            Ok(())
        };
        let next_key =
            format!("max({}, ifnull((SELECT max(key) + 1 FROM {table}), 0))", self.first_key);
        append(&next_key, 1, 1)?;
        append("NULL", ROWS_PER_INSERT, others / ROWS_PER_INSERT)?;
        append("NULL", 1, others % ROWS_PER_INSERT)
    }

    fn select<T>(
        &self,
        table: &str,
        columns: &str,
        read: impl Fn(&Row) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let sql = format!("SELECT {columns} FROM {table} WHERE key BETWEEN ?1 AND ?2 ORDER BY key");
        self.db.prepare(&sql)?.query_and_then([self.first_key, self.last_key], read)?.collect()
    }
}

fn text(text: &str) -> Field<'_> {
    ToSqlOutput::Borrowed(ValueRef::from(text))
}

fn optional<'a>(value: Option<impl Into<Field<'a>>>) -> Field<'a> {
    value.map_or(ToSqlOutput::Owned(Value::Null), Into::into)
}

fn list(texts: &[impl Serialize]) -> Field<'static> {
    let filled = (!texts.is_empty()).then_some(texts);
    optional(filled.map(|texts| serde_json::to_string(texts).expect("texts are valid JSON")))
}

fn read_name(row: &Row, column: usize) -> Result<Option<Name>, Fault> {
    Ok(row.get_ref(column)?.as_str_or_null()?.map(Name::from))
}

fn read_list<T: DeserializeOwned>(row: &Row, column: usize) -> Result<Vec<T>, Fault> {
    let json = row.get_ref(column)?.as_str_or_null()?;
    json.map_or(Ok(Vec::new()), serde_json::from_str).map_err(Fault::damaged)
}

pub fn parse<T: FromStr>(word: &str) -> Result<T, Fault> {
    word.parse().map_err(|_| Fault::damaged(format!("it holds the unknown word \"{word}\"")))
}
