//! Tables of numbers, with a row or several for each gene: expression, embeddings, and PCL files.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use termwise_matrix::Dense;
use termwise_progress::Progress;
use termwise_source::{Content, Kind, Name, Problems, Table};

use crate::error::{Failure, Flaw, Result, quote, quote_some, stop};
use crate::input::{self, Head, Input};
use crate::options::ColumnChoice;
use crate::registry::Format;
use crate::sheet::{Cells, Column, Row, Rows, Sheet, Topic};
use crate::{Options, ReadError, limits};

pub const FORMAT: Format = Format {
    name: "table",
    kinds: &[Kind::Table],
    recognise: |head| {
        head.sheet().holding(Cells::Numbers).any(is_measurement) && head.sheet().has_genes()
    },
    read,
};

pub const PCL: Format = Format {
    name: "PCL",
    kinds: &[Kind::Table],
    recognise: |head| head.sheet().titled("GWEIGHT").is_some(),
    read,
};

fn is_measurement(column: &Column) -> bool {
    match column.cells {
        Cells::Numbers => column.topic != Topic::Detail,
        cells => cells == Cells::Empty && column.topic == Topic::Unknown,
    }
}

fn read(head: &Head, input: &mut Input) -> Result<Vec<Content>> {
    Ok(vec![Content::Table(read_titled(head, input, &[])?)])
}

/// `titles`, where given, stand in for those of all columns but the first.
pub fn read_titled(head: &Head, input: &mut Input, titles: &[String]) -> Result<Table> {
    let table = Reader::new(head, titles, &mut input.problems)?.all_rows(input)?;
    refuse_long_form(head, &table)?;
    if !head.options.log && looks_like_counts(&table) {
        let message = "these look like raw counts or intensities; --log takes their logarithms, which usually predict better";
        input.problems.warn(None, message);
    }
    Ok(table)
}

/// Rows of gene, sample and value would pass for bags of one number, and lose their samples.
fn refuse_long_form(head: &Head, table: &Table) -> Result<()> {
    let repeats = |distinct: usize, all: usize| 2 * distinct <= all;
    let names_samples = |column: &&Column| {
        column.topic == Topic::Unknown
            && repeats(HashSet::from_iter(&column.sample).len(), column.sample.len())
    };
    let ([values], None) = (&table.columns[..], &head.options.columns) else { return Ok(()) };
    let mut others = head.sheet().others().filter(|column| column.cells == Cells::Names);
    match others.find(names_samples) {
        Some(samples) if repeats(HashSet::from_iter(&table.genes).len(), table.genes.len()) => {
            Err(Failure::new(format!(
                "the table has a row for each gene and {0}; reshape it to a column for each {0}, or \
                 give --columns {1} if a gene's rows are repeats of one measurement",
                quote(&samples.name()),
                quote(values)
            )))
        }
        _ => Ok(()),
    }
}

/// Whether no number is negative and a few are far above the rest, so that logarithms would serve better.
pub fn looks_like_counts(table: &Table) -> bool {
    let values = table.values.values();
    if values.iter().any(|&value| value < 0.0) {
        return false;
    }
    let step = (values.len() / 50_000) | 1;
    let mut positive: Vec<f32> =
        values.iter().step_by(step).copied().filter(|&value| value > 0.0).collect();
    positive.sort_unstable_by(f32::total_cmp);
    let quantile =
        |percent: usize| positive.get(positive.len() * percent / 100).copied().unwrap_or(0.0);
    quantile(99) > 20.0 && quantile(99) > 8.0 * quantile(50)
}

/// The logarithm that [`Options::log`] asks for.
pub fn logarithm(value: f32) -> Result<f32, Flaw> {
    if value < 0.0 {
        return stop(format!(
            "--log cannot take {value}; the numbers seem to be logarithms already"
        ));
    }
    Ok((value + 1.0).log2())
}

/// A column says that it holds logarithms, so that a model cannot be given raw counts for them.
pub fn column_name(title: &str, log: bool) -> String {
    if log { format!("log2({title})") } else { title.to_owned() }
}

struct Reader {
    sheet: Sheet,
    genes: Column,
    /// The place and title of each column that is kept.
    columns: Vec<(usize, String)>,
    log: bool,
}

impl Reader {
    fn new(head: &Head, titles: &[String], problems: &mut Problems) -> Result<Self> {
        let sheet = head.sheet().clone();
        let genes = sheet.gene_column()?.clone();
        let choice = ColumnChoice::new(&head.options)?;
        let title = |column: &Column| {
            let given = column.index.checked_sub(1).and_then(|index| titles.get(index));
            given.cloned().unwrap_or_else(|| column.name())
        };
        let (measured, other): (Vec<_>, Vec<_>) =
            sheet.others().partition(|column| is_measurement(column));
        let is_chosen =
            |column: &&&Column| choice.includes(&title(column)) || choice.includes(&column.title);
        let columns: Vec<_> =
            measured.iter().filter(is_chosen).map(|column| (column.index, title(column))).collect();
        if measured.is_empty() {
            return Err(Failure::new("the table has no column of numbers"));
        } else if columns.is_empty() {
            return Err(ColumnChoice::matches_none_of(measured.into_iter().map(title)));
        }
        if !other.is_empty() && head.options.columns.is_none() {
            let names = quote_some(other.iter().map(|column| column.name()));
            problems.warn(None, format!("left out the columns that are not measurements: {names}"));
        }
        if !sheet.has_titles() {
            problems.warn(None, "found no titles, so the first row was read as a gene");
        }
        Ok(Self { genes, columns, log: head.options.log, sheet })
    }

    fn all_rows(&self, input: &mut Input) -> Result<Table> {
        let values = self.sheet.gather_rows(
            input,
            |values, row, problems| self.add_row(row, values, problems),
            |all: &mut Values, block, input| all.append(block, input.lines.fraction()),
        )?;
        Ok(self.table(values))
    }

    /// Reads on until there are `most` rows or the input ends.
    fn next_rows(&self, input: &mut Input, most: usize) -> Result<Values> {
        let mut values = Values::default();
        let mut rows = Rows::new(self.sheet.dialect);
        while values.genes.len() < most {
            let visit =
                |row: Row, problems: &mut Problems| self.add_row(row, &mut values, problems);
            if !self.sheet.next_row(&mut rows, input, visit)? {
                break;
            }
        }
        Ok(values)
    }

    fn add_row(&self, row: Row, values: &mut Values, problems: &mut Problems) -> Result<(), Flaw> {
        if matches!(row.cell(0), "EWEIGHT" | "EORDER" | "AID") && row.line < 10 {
            return Ok(());
        }
        self.sheet.check_width(row)?;
        let gene = self.genes.gene(row, problems)?;
        values.make_room(self.columns.len()).map_err(Flaw::Stop)?;
        let start = values.numbers.len();
        values.numbers.resize(start + self.columns.len(), 0.0);
        let numbers = &mut values.numbers[start..];
        for (number, column) in numbers.iter_mut().zip(&self.columns) {
            *number = match self.sheet.numbers.parse_short(row.bytes(column.0)) {
                Some(number) => number,
                None => self.any_number(row, column, problems)?,
            };
        }
        for number in numbers.iter_mut().filter(|_| self.log) {
            *number = logarithm(*number)?;
        }
        values.genes.push(gene.into());
        Ok(())
    }

    /// Kept apart, so that the loop over a row's short numbers stays small.
    #[inline(never)]
    fn any_number(
        &self,
        row: Row,
        (index, title): &(usize, String),
        problems: &mut Problems,
    ) -> Result<f32, Flaw> {
        let in_column = |reason| Flaw::Stop(format!("in the column {}, {reason}", quote(title)));
        let number = self.sheet.numbers.parse(row.cell(*index)).map_err(in_column)?;
        if number.is_infinite() {
            problems
                .warn(row.line, format!("read an infinite value in {} as missing", quote(title)));
            return Ok(f32::NAN);
        }
        Ok(number)
    }

    fn table(&self, Values { genes, numbers }: Values) -> Table {
        let columns = self.columns.iter().map(|(_, title)| column_name(title, self.log)).collect();
        Table { values: Dense::new(genes.len(), self.columns.len(), numbers), genes, columns }
    }
}

/// Rows that have been read.
#[derive(Default)]
struct Values {
    genes: Vec<Name>,
    numbers: Vec<f32>,
}

impl Values {
    fn make_room(&mut self, more: usize) -> Result<(), String> {
        if self.numbers.len() + more > limits::TABLE_CELLS {
            return Err(limits::too_many_numbers());
        }
        let too_large = |_| "the table passes the limit of memory; keep less with --columns".into();
        self.numbers.try_reserve(more).map_err(too_large)
    }

    /// `fraction` of the file has been read, which says how much room saves moving the numbers again.
    fn append(&mut self, block: Self, fraction: f64) -> Result<()> {
        let expected = ((self.numbers.len() as f64 / fraction) as usize).min(limits::TABLE_CELLS);
        _ = self.numbers.try_reserve(expected.saturating_sub(self.numbers.len()));
        self.make_room(block.numbers.len()).map_err(Failure::new)?;
        self.genes.extend(block.genes);
        self.numbers.extend(block.numbers);
        Ok(())
    }
}

/// A table of any length, `rows` rows at a time.
pub fn read_table_chunks(
    path: &Path,
    options: &Options,
    rows: usize,
    progress: &Progress,
) -> Result<TableChunks, ReadError> {
    let open = || {
        let (head, mut input) = input::open(path, options, progress)?;
        let reader = Reader::new(&head, &[], &mut input.problems)?;
        Ok(TableChunks { path: path.to_owned(), input, reader, rows: rows.max(1) })
    };
    open().map_err(|failure: Failure| failure.in_file(path))
}

pub struct TableChunks {
    path: PathBuf,
    input: Input,
    reader: Reader,
    /// In each chunk; none after a failure.
    rows: usize,
}

impl TableChunks {
    /// The flaws met so far.
    pub fn problems(&self) -> &Problems {
        &self.input.problems
    }
}

impl Iterator for TableChunks {
    type Item = Result<Table, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.reader.next_rows(&mut self.input, self.rows) {
            Ok(values) => (!values.genes.is_empty()).then(|| Ok(self.reader.table(values))),
            Err(failure) => {
                self.rows = 0;
                Some(Err(failure.in_file(&self.path)))
            }
        }
    }
}
