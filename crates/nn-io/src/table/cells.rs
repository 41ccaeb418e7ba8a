//! A column that was read from text. It needs no type in advance: each cell is a number or a word.

mod amounts;
mod runs;

use std::borrow::Cow;

use indexmap::IndexMap;

use super::meaning::{Cell, CellRules, Marks};
use super::packed::Packed;
use crate::text::number::{Reading, read_number};

use crate::{Decimal, is_gap};

#[derive(Clone, Debug)]
enum Store {
    /// Every spelling is kept: numbers that do not pack are listed among the words.
    Packed(Vec<Packed>),
    /// Numbers lose their spelling, and a NaN carries a word's index.
    Wide(Vec<f64>),
}

/// Bytes of distinct unpackable numbers past which a column is measurements rather than labels.
const LABEL_BYTES: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) struct Cells {
    store: Store,
    words: IndexMap<Box<str>, Cell, foldhash::fast::RandomState>,
    /// The index of the empty word. Comparing empty strings is slow in some C libraries.
    empty: Option<usize>,
    /// How many more bytes of numbers may be listed as words.
    room: usize,
    /// The mark in packed numbers; the first cell that has one chooses it.
    mark: Option<Decimal>,
    marks: Marks,
    /// The decimal mark by which a packed `1,234` is read.
    decimal: Option<Decimal>,
    unit: Option<Box<str>>,
    /// The first row that is not in the column's unit, and that unit.
    clash: Option<(usize, Box<str>)>,
}

impl Cells {
    /// An empty column. A `verbatim` one keeps every spelling, whatever that costs.
    pub fn new(verbatim: bool) -> Self {
        Self {
            store: Store::Packed(Vec::new()),
            words: IndexMap::default(),
            empty: None,
            room: if verbatim { usize::MAX } else { LABEL_BYTES },
            mark: None,
            marks: Marks::default(),
            decimal: None,
            unit: None,
            clash: None,
        }
    }

    /// Appends a trimmed cell.
    #[inline]
    pub fn push(&mut self, text: &str, rules: &CellRules) {
        let mark = self.mark_byte();
        if let Store::Packed(cells) = &mut self.store
            && let Some(packed) = Packed::parse(text.as_bytes(), mark)
            && (self.mark.is_some() || !packed.has_mark())
            && !rules.hides(packed, text)
        {
            cells.push(packed);
        } else {
            self.push_unpacked(text, rules);
        }
    }

    fn push_unpacked(&mut self, text: &str, rules: &CellRules) {
        let known = if text.is_empty() { self.empty } else { self.words.get_index_of(text) };
        match (&mut self.store, known) {
            (Store::Packed(cells), Some(index)) => return cells.push(Packed::from_word(index)),
            (Store::Wide(cells), Some(index))
                if matches!(self.words[index], Cell::Gap | Cell::Word) =>
            {
                return cells.push(as_wide_word(index));
            }
            _ => {}
        }
        if text.is_empty() {
            self.empty = Some(self.words.len());
        }
        let cell = self.interpret(text, rules);
        let is_number = matches!(cell, Cell::Number(_) | Cell::Ambiguous { .. });
        if is_number && self.mark.is_none() {
            let found = text.chars().rev().find_map(Decimal::of);
            self.mark = found.map(|found| rules.decimal.unwrap_or(found));
        }
        match (&mut self.store, cell) {
            (Store::Wide(cells), Cell::Number(value)) => cells.push(value),
            (Store::Wide(cells), _) => {
                let index = known.unwrap_or_else(|| self.words.insert_full(text.into(), cell).0);
                cells.push(as_wide_word(index));
            }
            (Store::Packed(cells), _) => {
                cells.push(Packed::from_word(self.words.insert_full(text.into(), cell).0));
                // Leading zeros mark a code, whose spelling matters however many there are.
                if is_number && !matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) {
                    match self.room.checked_sub(text.len()) {
                        Some(room) => self.room = room,
                        None => self.widen(rules),
                    }
                }
            }
        }
    }

    fn interpret(&mut self, text: &str, rules: &CellRules) -> Cell {
        match read_number(text) {
            _ if rules.is_marker(text) => Cell::Gap,
            None if is_gap(text) => Cell::Gap,
            None => Cell::Word,
            Some(reading) => self.meaning(reading, rules),
        }
    }

    fn meaning(&mut self, reading: Reading, rules: &CellRules) -> Cell {
        let cell = match reading {
            Reading::Sure { value, .. } if rules.gap_values.contains(&value) => Cell::Gap,
            Reading::Sure { proves: Some(mark), .. }
                if rules.decimal.is_some_and(|given| given != mark) =>
            {
                Cell::Word
            }
            Reading::Sure { value, proves } => {
                self.marks.add(proves);
                Cell::of(value)
            }
            Reading::Either { value, mark } => Cell::Ambiguous { value, mark },
        };
        let is_wide = matches!(self.store, Store::Wide(_));
        match cell {
            // `-999.000` is a marker too, if it is not a million.
            Cell::Ambiguous { value, .. } if rules.gap_values.contains(&value) => Cell::Gap,
            Cell::Ambiguous { value, mark } if is_wide && self.marks.has(mark) => {
                Cell::Number(value)
            }
            _ => cell.settled(rules.decimal.or(self.marks.only().filter(|_| is_wide))),
        }
    }

    #[cold]
    fn widen(&mut self, rules: &CellRules) {
        let wide = Self { store: Store::Wide(Vec::with_capacity(self.len())), ..Self::new(false) };
        let packed = std::mem::replace(self, wide);
        for row in 0..packed.len() {
            self.push_unpacked(&packed.spelling(row), rules);
        }
    }

    /// The decimal marks that this column's own numbers prove.
    pub fn marks(&self) -> Marks {
        let mut marks = self.marks;
        if let (Store::Packed(cells), Some(_)) = (&self.store, self.mark)
            && cells.iter().any(|cell| cell.has_mark() && !cell.could_be_thousands())
        {
            marks.add(self.mark);
        }
        marks
    }

    /// The mark in the first cell such as `1,234`. The first marked cell is always a listed one.
    pub fn ambiguous_mark(&self) -> Option<Decimal> {
        self.words.values().find_map(|cell| match cell {
            Cell::Ambiguous { mark, .. } => Some(*mark),
            _ => None,
        })
    }

    /// Ends the column, reading cells such as `1,234` by `decimal`; without one they stay ambiguous.
    pub fn settle(&mut self, decimal: Option<Decimal>) {
        self.decimal = decimal;
        self.words.values_mut().for_each(|cell| *cell = cell.settled(decimal));
        self.scale_amounts();
        match &mut self.store {
            Store::Packed(cells) => cells.shrink_to_fit(),
            Store::Wide(cells) => cells.shrink_to_fit(),
        }
    }

    /// Keeps the first `rows`, and the words that they have.
    pub fn truncate(&mut self, rows: usize) {
        let newest = match &mut self.store {
            Store::Packed(cells) => {
                cells.truncate(rows);
                cells.iter().filter_map(|cell| cell.word()).max()
            }
            Store::Wide(cells) => {
                cells.truncate(rows);
                cells.iter().filter_map(|&value| wide_word(value)).max()
            }
        };
        self.clash.take_if(|(row, _)| *row >= rows);
        self.words.truncate(newest.map_or(0, |index| index + 1));
        self.empty = self.words.get_index_of("");
    }

    pub fn len(&self) -> usize {
        match &self.store {
            Store::Packed(cells) => cells.len(),
            Store::Wide(cells) => cells.len(),
        }
    }

    /// Whether every cell is known to be a number, without a look at the rows.
    pub fn is_all_numbers(&self) -> bool {
        (self.mark.is_none() || self.decimal.is_some())
            && self.words.values().all(|cell| matches!(cell, Cell::Number(_)))
    }

    /// The distinct cells that are neither numbers nor gaps.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().filter(|(_, cell)| **cell == Cell::Word).map(|(word, _)| &**word)
    }

    #[inline]
    pub fn cell(&self, row: usize) -> Cell {
        match &self.store {
            Store::Packed(cells) => cells.get(row).map_or(Cell::Gap, |&cell| self.unpack(cell)),
            Store::Wide(cells) => {
                cells.get(row).map_or(Cell::Gap, |&value| match wide_word(value) {
                    Some(index) => self.words[index],
                    None => Cell::Number(value),
                })
            }
        }
    }

    #[inline]
    fn unpack(&self, packed: Packed) -> Cell {
        match (packed.word(), self.mark) {
            (Some(index), _) => self.words[index],
            (None, Some(mark)) if self.mark != self.decimal && packed.could_be_thousands() => {
                Cell::Ambiguous { value: packed.value(), mark }.settled(self.decimal)
            }
            (None, _) => Cell::Number(packed.value()),
        }
    }

    /// A number that two rows share only if they are spelled alike. `row` must exist.
    pub fn key(&self, row: usize) -> u64 {
        match &self.store {
            Store::Packed(cells) => u64::from(cells[row].0),
            Store::Wide(cells) => cells[row].to_bits(),
        }
    }

    pub fn spelling(&self, row: usize) -> Cow<'_, str> {
        let word = |index| self.words.get_index(index).map(|(word, _)| Cow::Borrowed(&**word));
        let spelling = match &self.store {
            Store::Packed(cells) => cells.get(row).and_then(|cell| {
                cell.word().map_or_else(|| Some(cell.spell(self.mark_byte()).into()), word)
            }),
            Store::Wide(cells) => cells.get(row).and_then(|&value| {
                wide_word(value).map_or_else(|| Some(spell(value).into()), word)
            }),
        };
        spelling.unwrap_or_default()
    }

    #[inline]
    fn mark_byte(&self) -> u8 {
        self.mark.unwrap_or(Decimal::Point).byte()
    }
}

fn as_wide_word(index: usize) -> f64 {
    f64::from_bits(f64::NAN.to_bits() | index as u64)
}

#[inline]
fn wide_word(value: f64) -> Option<usize> {
    value.is_nan().then_some(value.to_bits() as u32 as usize)
}

/// The shortest text that reads back as `value`; a whole number has no `.0`.
pub(crate) fn spell(value: impl zmij::Float) -> String {
    let mut buffer = zmij::Buffer::new();
    buffer.format(value).trim_end_matches(".0").to_owned()
}
