//! The rows of an ARFF file, dense or sparse.

use itertools::Itertools;
use termwise_matrix::{Cell, Ragged};

use super::plan::{Plan, Role};
use super::syntax::{self, Header, Levels};
use crate::collect::ROOT;
use crate::error::{Failure, Flaw, Result, quote, stop};
use crate::input::Input;
use crate::read::table;
use crate::sheet::{Numbers, plain_number};
use crate::{ids, limits};

pub struct Label {
    pub row: usize,
    pub line: u32,
    pub id: String,
}

/// The rows read so far.
pub struct Instances<'a> {
    header: &'a Header,
    plan: &'a Plan<'a>,
    log: bool,
    /// The cells that are not zero.
    pub cells: Ragged<Cell>,
    pub labels: Vec<Label>,
    pub has_sparse_rows: bool,
    /// Whether each label is an attribute, so that a row can deny them all.
    has_label_attributes: bool,
    /// Whether the row being read has `?` for a label.
    lacks_a_label: bool,
    /// The attributes that say something even when a sparse row leaves them out.
    implied: Vec<(usize, &'a str)>,
    row: Vec<Cell>,
}

impl<'a> Instances<'a> {
    pub fn new(header: &'a Header, plan: &'a Plan<'a>, log: bool) -> Self {
        let implied = plan.roles.iter().enumerate().filter_map(|(index, role)| match role {
            Role::Levels(_, levels) | Role::Class(levels) | Role::Flag(_, levels, 0) => {
                Some((index, &**levels.names.first()?))
            }
            _ => None,
        });
        let implied = implied.collect();
        Self {
            header,
            plan,
            log,
            implied,
            cells: Ragged::default(),
            labels: Vec::new(),
            has_sparse_rows: false,
            has_label_attributes: plan.roles.iter().any(|role| matches!(role, Role::Label(_))),
            lacks_a_label: false,
            row: Vec::new(),
        }
    }

    pub fn read(mut self, input: &mut Input) -> Result<Self> {
        let packed = input.lines.packed();
        input.each_line(|text, line, _| match text.trim_ascii() {
            comment if comment.starts_with('%') => Ok(()),
            row => self.add(row, line).and_then(|()| self.check_size(packed)),
        })?;
        Ok(self)
    }

    /// Adds the rows of a later part of the file.
    pub fn append(&mut self, later: Self, input: &Input) -> Result<()> {
        let before = self.cells.height();
        self.labels.extend(later.labels.into_iter().map(|at| Label { row: before + at.row, ..at }));
        later.cells.rows().for_each(|cells| self.cells.push(cells.iter().copied()));
        self.has_sparse_rows |= later.has_sparse_rows;
        self.check_size(input.lines.packed()).map_err(|flaw| Failure::new(flaw.into_reason()))
    }

    fn add(&mut self, text: &str, line: u32) -> Result<(), Flaw> {
        if let Some(inside) = text.strip_prefix('{') {
            self.add_sparse(inside, line)?;
        } else {
            let (mut values, width) = (syntax::split(text), self.plan.roles.len());
            let miscounted = || {
                stop(format!(
                    "the row has {} values for {width} attributes",
                    syntax::split(text).count()
                ))
            };
            for index in 0..width {
                let Some(value) = values.next() else { return miscounted() };
                if let Err(flaw) = self.set(index, value, line) {
                    return if syntax::split(text).count() == width {
                        Err(flaw)
                    } else {
                        miscounted()
                    };
                }
            }
            // Weka may add the row's weight in braces.
            if values.any(|extra| !extra.trim_start().starts_with('{') && !extra.trim().is_empty())
            {
                return miscounted();
            }
        }
        // A row that denies every label is known to have none, which is not the same as unlabelled.
        let (row, is_unknown) = (self.cells.height(), std::mem::take(&mut self.lacks_a_label));
        if self.has_label_attributes
            && !is_unknown
            && self.labels.last().is_none_or(|last| last.row != row)
        {
            self.labels.push(Label { row, line, id: ROOT.to_owned() });
        }
        self.cells.push(self.row.drain(..));
        Ok(())
    }

    fn check_size(&self, packed: u64) -> Result<(), Flaw> {
        if self.cells.items().len() as u64 > limits::values(packed)
            || self.labels.len() as u64 > limits::lines(packed)
        {
            return stop(limits::too_many_values());
        }
        Ok(())
    }

    fn add_sparse(&mut self, inside: &str, line: u32) -> Result<(), Flaw> {
        let Some((inside, _)) = inside.split_once('}') else {
            return stop("the row has no closing brace");
        };
        // Clus counts attributes from 1, and Weka from 0.
        let first = usize::from(self.plan.dialect == Plan::CLUS);
        let mut values = Vec::new();
        for entry in syntax::split(inside).map(str::trim).filter(|entry| !entry.is_empty()) {
            let (number, value) = entry.split_once(char::is_whitespace).unwrap_or(("", ""));
            match number.parse::<usize>().ok().and_then(|number| number.checked_sub(first)) {
                Some(index) if index < self.plan.roles.len() => values.push((index, value)),
                _ => {
                    return stop(format!(
                        "{} is not an attribute's number, counted from {first}, and a value",
                        quote(entry)
                    ));
                }
            }
        }
        values.extend(&self.implied);
        values.sort_by_key(|&(index, _)| index);
        values.dedup_by_key(|&mut (index, _)| index);
        self.has_sparse_rows = true;
        values.into_iter().try_for_each(|(index, value)| self.set(index, value, line))
    }

    /// Nearly every value of a large file is a short number, which needs none of the checks.
    #[inline]
    fn set(&mut self, index: usize, value: &str, line: u32) -> Result<(), Flaw> {
        if let (&Role::Number(column), false) = (&self.plan.roles[index], self.log)
            && let Some(value) = Numbers::POINT.parse_short(value.as_bytes())
        {
            push_unless_zero(&mut self.row, Cell { column, value });
            return Ok(());
        }
        self.set_checked(index, value, line)
    }

    fn set_checked(&mut self, index: usize, value: &str, line: u32) -> Result<(), Flaw> {
        let value = syntax::unquote(value);
        let is_missing = value == "?";
        let unfit = |what: &str| {
            Flaw::Stop(format!(
                "{} is not {what} of {}",
                quote(value),
                quote(&self.header.attributes[index].name)
            ))
        };
        let place = |levels: &Levels| levels.place(value).ok_or_else(|| unfit("one of the levels"));
        let mut put = |column, value| push_unless_zero(&mut self.row, Cell { column, value });
        let row = self.cells.height();
        let mut label = |id: &str| {
            self.labels.push(Label { row, line, id: ids::label(id.trim()).into_owned() })
        };
        match self.plan.roles[index] {
            Role::Number(column) | Role::Flag(column, ..) if is_missing => put(column, f32::NAN),
            Role::Levels(first, levels) if is_missing => {
                (0..levels.names.len()).for_each(|level| put(first + level as u32, f32::NAN))
            }
            Role::Label(_) if is_missing => self.lacks_a_label = true,
            _ if is_missing => {}
            Role::Number(column) => {
                let number = plain_number(value).filter(|number| !number.is_infinite());
                let number = number.ok_or_else(|| unfit("a number, as is each value"))?;
                put(column, if self.log { table::logarithm(number)? } else { number });
            }
            Role::Flag(column, levels, positive) => {
                put(column, f32::from(place(levels)? == positive))
            }
            Role::Levels(first, levels) => put(first + place(levels)? as u32, 1.0),
            Role::Label(ref id) if ids::is_one_of(value, &["1", "yes", "true"]) => label(id),
            Role::Label(_) if ids::is_one_of(value, &["0", "no", "false"]) => {}
            Role::Label(_) => return Err(unfit("0 or 1, as is each value")),
            Role::Class(levels) => label(&levels.names[place(levels)?]),
            Role::Classes => value.split('@').filter(|id| !id.is_empty()).unique().for_each(label),
            Role::Unused => {}
        }
        Ok(())
    }
}

/// Zeros come too irregularly to branch on.
#[inline]
fn push_unless_zero(cells: &mut Vec<Cell>, cell: Cell) {
    cells.push(cell);
    cells.truncate(cells.len() - usize::from(cell.value == 0.0));
}
