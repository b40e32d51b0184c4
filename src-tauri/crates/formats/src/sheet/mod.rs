//! Tables as people save them. Every reader of rows goes through here, so separators, quotes,
//! titles, notes and number styles are each dealt with once.

mod column;
mod header;
mod numbers;
mod rows;
mod sample;

pub use column::{Cells, Column, Topic};
use header::Header;
pub use numbers::{Numbers, is_number, plain_number};
pub use rows::{Dialect, Row, Rows};
pub use sample::Sample;
use termwise_source::Problems;

use crate::error::{Failure, Flaw, Result, quote, quote_some, skip, stop};
use crate::input::Input;
use crate::{Options, ids};

/// Visits each row that is not a comment, in a format whose columns have fixed places.
pub fn each_row(
    input: &mut Input,
    dialect: Dialect,
    mut visit: impl FnMut(Row, &mut Problems) -> Result<(), Flaw>,
) -> Result<()> {
    let mut rows = Rows::new(dialect);
    while rows.advance(&mut input.lines)? {
        let row = rows.row(&input.lines);
        if !row.is_comment() {
            let (line, outcome) = (row.line, visit(row, &mut input.problems));
            input.settle(line, outcome)?;
        }
    }
    Ok(())
}

/// The layout of a table.
#[derive(Clone)]
pub struct Sheet {
    pub dialect: Dialect,
    pub columns: Vec<Column>,
    pub numbers: Numbers,
    header_line: Option<u32>,
    first_data_line: u32,
    gene: Option<usize>,
    asked_for_gene: Option<String>,
}

impl Sheet {
    pub fn new(sample: &Sample, options: &Options) -> Self {
        let header = Header::find(sample);
        let data = sample.rows().skip(header.rows_above_data);
        let columns: Vec<Column> = (0..header.width)
            .map(|index| {
                let cells = data.clone().map(|row| row.cell(index).to_owned()).collect();
                Column::new(index, header.titles.get(index).map_or("", String::as_str), cells)
            })
            .collect();
        let numeric = columns.iter().filter(|column| column.cells == Cells::Numbers);
        let gene = match &options.gene_column {
            Some(wanted) => (columns.iter())
                .position(|column| column.title.eq_ignore_ascii_case(wanted))
                .or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1))
                .filter(|&index| index < columns.len()),
            None => likeliest_gene_column(&columns),
        };
        Self {
            dialect: sample.dialect,
            numbers: Numbers::new(
                options.decimal,
                sample.dialect.separator,
                numeric.flat_map(Column::values),
            ),
            header_line: header.line,
            first_data_line: data.clone().next().map_or(u32::MAX, |row| row.line),
            gene,
            asked_for_gene: options.gene_column.clone(),
            columns,
        }
    }

    pub fn has_titles(&self) -> bool {
        self.header_line.is_some()
    }

    pub fn has_genes(&self) -> bool {
        self.gene.is_some()
    }

    pub fn gene_column(&self) -> Result<&Column> {
        self.gene.map(|index| &self.columns[index]).ok_or_else(|| {
            let names = quote_some(self.columns.iter().map(Column::name));
            Failure::new(match &self.asked_for_gene {
                Some(wanted) => format!("there is no column {}, only {names}", quote(wanted)),
                None => format!("none of the columns ({names}) seems to name genes; choose one with --gene-column"),
            })
        })
    }

    /// The columns beside the genes' that say something.
    pub fn others(&self) -> impl Iterator<Item = &Column> + Clone {
        self.columns.iter().filter(|column| {
            Some(column.index) != self.gene
                && !column.is_row_numbers()
                && (column.cells != Cells::Empty || !column.title.is_empty())
        })
    }

    pub fn holding(&self, cells: Cells) -> impl Iterator<Item = &Column> + Clone {
        self.others().filter(move |column| column.cells == cells)
    }

    pub fn about(&self, topic: Topic) -> impl Iterator<Item = &Column> + Clone {
        self.others().filter(move |column| column.topic == topic)
    }

    /// Whether several columns hold fractions, so that any terms or domains are remarks on those.
    pub fn has_measurements(&self) -> bool {
        let numbers = self.holding(Cells::Numbers).filter(|column| column.topic == Topic::Unknown);
        numbers.filter(|column| !column.is_whole_numbers).count() > 1
    }

    /// The column with this title, in any letter case.
    pub fn titled(&self, title: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.title.eq_ignore_ascii_case(title))
    }

    pub fn taxon(&self, row: Row) -> Option<u32> {
        let column = self.columns.iter().find(|column| column.topic == Topic::Taxon)?;
        ids::taxon(row.cell(column.index))
    }

    /// Visits each row of data.
    pub fn each_row(
        &self,
        input: &mut Input,
        mut visit: impl FnMut(Row, &mut Problems) -> Result<(), Flaw>,
    ) -> Result<()> {
        let mut rows = Rows::new(self.dialect);
        while self.next_row(&mut rows, input, &mut visit)? {}
        Ok(())
    }

    /// Visits the rows of data on all cores. Each block of them fills a part of its own, which is
    /// joined to the whole in the file's order.
    pub fn gather_rows<Part: Default + Send>(
        &self,
        input: &mut Input,
        visit: impl Fn(&mut Part, Row, &mut Problems) -> Result<(), Flaw> + Sync,
        join: impl Fn(&mut Part, Part, &Input) -> Result<()>,
    ) -> Result<Part> {
        let fill = |input: &mut Input, mut part: Part| {
            self.each_row(input, |row, problems| visit(&mut part, row, problems)).map(|()| part)
        };
        // A quoted cell can go on in the next block.
        let stands_alone = |block: &str| !self.dialect.quoting || !block.contains('"');
        let mut whole = Part::default();
        let read = |block: &mut Input| fill(block, Part::default());
        input.read_blocks(stands_alone, read, |part, input| join(&mut whole, part, input))?;
        fill(input, whole)
    }

    /// Reads one row, and visits it if it is data. False at the end of the file.
    pub fn next_row(
        &self,
        rows: &mut Rows,
        input: &mut Input,
        visit: impl FnOnce(Row, &mut Problems) -> Result<(), Flaw>,
    ) -> Result<bool> {
        if !rows.advance(&mut input.lines)? {
            return Ok(false);
        }
        let row = rows.row(&input.lines);
        let is_above = row.line < self.first_data_line;
        let outcome = if Some(row.line) == self.header_line {
            Ok(())
        } else if row.is_comment() {
            let is_full = !is_above && row.len() > 1 && row.len() == self.columns.len();
            if is_full { skip(format!("{} starts a comment", quote(row.cell(0)))) } else { Ok(()) }
        } else if is_above {
            skip("a caption or note, not a row of the table")
        } else if self.has_titles()
            && self.columns.iter().all(|column| row.cell(column.index) == column.title)
        {
            skip("the titles again")
        } else {
            visit(row, &mut input.problems)
        };
        let line = row.line;
        input.settle(line, outcome)?;
        Ok(true)
    }

    /// Refuses a row whose cells may not stand under their titles.
    pub fn check_width(&self, row: Row) -> Result<(), Flaw> {
        let width = self.columns.len();
        if row.len() == width || row.len() > width && row.extent() <= width {
            Ok(())
        } else if row.len() == 1 && row.cell(0).contains(' ') {
            skip("a caption or note, not a row of the table")
        } else {
            stop(format!("the row has {} cells, but the table has {width} columns", row.len()))
        }
    }
}

impl Column {
    /// The gene that a row names in this column.
    #[inline]
    pub fn gene<'a>(&self, row: Row<'a>, problems: &mut Problems) -> Result<&'a str, Flaw> {
        let name = row.cell(self.index);
        if ids::is_no_name(name) {
            return skip(format!("no gene is named in {}", quote(&self.name())));
        }
        if ids::is_one_of(name, &["total", "totals", "grand total", "average"]) {
            return skip("a row of totals");
        }
        // Pasted as a value, a date is the days since 1900.
        let is_day_count = || {
            name.len() == 5 && name.parse().is_ok_and(|days: u32| (35_000..50_000).contains(&days))
        };
        if ids::is_date(name) || !self.is_whole_numbers && is_day_count() {
            warn_of_date(name, row.line, problems);
        }
        Ok(if self.is_whole_numbers { ids::whole_number(name).unwrap_or(name) } else { name })
    }
}

pub fn warn_if_date(name: &str, line: u32, problems: &mut Problems) {
    if ids::is_date(name) {
        warn_of_date(name, line, problems);
    }
}

fn warn_of_date(name: &str, line: u32, problems: &mut Problems) {
    let name = quote(name);
    problems
        .warn(line, format!("{name} looks like a gene name that a spreadsheet turned into a date"));
}

/// A column with a telling title comes before one without, and names before bare numbers.
fn likeliest_gene_column(columns: &[Column]) -> Option<usize> {
    let has_text = columns.iter().any(|column| matches!(column.topic, Topic::Text | Topic::Title));
    let rank = |column: &Column| match (column.cells, column.topic) {
        (Cells::Names, Topic::Paper) => Some(if has_text { 0 } else { 6 }),
        (Cells::Names, Topic::Unknown) if column.index == 0 && !column.repeats() => Some(1),
        (Cells::Names, Topic::Gene | Topic::Symbol | Topic::Partner) => {
            Some(if column.is_whole_numbers { 2 } else { 1 })
        }
        (Cells::Terms, Topic::Gene) if !column.values().any(|id| id.starts_with("GO:")) => Some(3),
        (Cells::Numbers, Topic::Unknown) if column.index == 0 && column.is_whole_numbers => {
            Some(if column.is_row_numbers() { 7 } else { 3 })
        }
        (Cells::Names, Topic::Unknown | Topic::Synonyms) => Some(4),
        _ => None,
    };
    columns
        .iter()
        .filter_map(|column| Some((rank(column)?, column.index)))
        .min()
        .map(|(_, index)| index)
}
