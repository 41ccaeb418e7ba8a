//! The text of a column, stored compactly. What it means is left to a format.

use std::borrow::Cow;

use indexmap::IndexSet;

use super::packed::Packed;
use crate::cell::Decimal;
use crate::cell::guard::unguarded;
use crate::cell::number::{Mark, Number, read_number, spell};
use crate::text::trim;

/// Bytes of distinct unpackable numbers past which a column is measurements rather than labels.
const LABEL_BYTES: usize = 1024;

#[derive(Clone, Debug)]
enum Store {
    /// Every spelling is kept: numbers that do not pack are listed among the words.
    Packed(Vec<Packed>),
    /// Numbers lose their spelling, and a NaN carries a word's index.
    Wide(Vec<f64>),
}

/// One stored cell.
#[derive(Clone, Copy)]
pub(crate) enum Stored {
    Number(Number),
    /// An index into the column's words.
    Word(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Cells {
    store: Store,
    words: IndexSet<Box<str>, foldhash::fast::RandomState>,
    /// The index of the empty word. Comparing empty strings is slow in some C libraries.
    empty: Option<usize>,
    /// How many more bytes of numbers may be listed as words.
    room: usize,
    /// The mark of the numbers that are not listed; the first number that has one chooses it.
    mark: Option<Decimal>,
    /// Whether a wide number has proved that mark, and whether one had thousands separators.
    is_proved: bool,
    is_grouped: bool,
}

impl Cells {
    /// An empty column. A `verbatim` one keeps every spelling, whatever that costs.
    pub fn new(verbatim: bool) -> Self {
        Self {
            store: Store::Packed(Vec::new()),
            words: IndexSet::default(),
            empty: None,
            room: if verbatim { usize::MAX } else { LABEL_BYTES },
            mark: None,
            is_proved: false,
            is_grouped: false,
        }
    }

    /// A column that keeps the spelling of these cells.
    pub fn of(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut column = Self::new(true);
        cells.into_iter().for_each(|cell| column.push(cell.as_ref()));
        column
    }

    #[inline]
    pub fn push(&mut self, cell: &str) {
        let text = trim(cell);
        let mark = self.mark_byte();
        match &mut self.store {
            Store::Packed(cells) => match Packed::parse(text.as_bytes(), mark) {
                Some(packed) if self.mark.is_some() || !packed.has_mark() => cells.push(packed),
                _ => self.push_word(text),
            },
            Store::Wide(cells) => match read_number(text) {
                Some(Number { value, mark: Mark::Proves(mark), is_grouped: false })
                    if self.is_proved && self.mark == Some(mark) =>
                {
                    cells.push(value);
                }
                Some(number) => self.push_wide(text, number),
                None => self.push_word(text),
            },
        }
    }

    /// Stores a number as its value, if that is the same under any format that fits the column.
    fn push_wide(&mut self, text: &str, number: Number) {
        match number.mark {
            Mark::None => {}
            Mark::Proves(mark) if !self.is_proved || self.mark == Some(mark) => {
                (self.mark, self.is_proved) = (Some(mark), true);
            }
            Mark::Ambiguous(mark) if self.is_proved && self.mark == Some(mark) => {}
            _ => return self.push_word(text),
        }
        self.is_grouped |= number.is_grouped;
        if let Store::Wide(cells) = &mut self.store {
            cells.push(number.value);
        }
    }

    fn push_word(&mut self, text: &str) {
        let text = unguarded(text);
        let known = if text.is_empty() { self.empty } else { self.words.get_index_of(text) };
        let index = known.unwrap_or_else(|| self.words.insert_full(text.into()).0);
        if text.is_empty() {
            self.empty = Some(index);
        }
        match &mut self.store {
            Store::Wide(cells) => cells.push(f64::from_bits(f64::NAN.to_bits() | index as u64)),
            Store::Packed(cells) => {
                cells.push(Packed::from_word(index));
                if known.is_none() && read_number(text).is_some() {
                    self.count_listed_number(text);
                }
            }
        }
    }

    fn count_listed_number(&mut self, text: &str) {
        self.mark = self.mark.or_else(|| text.chars().rev().find_map(Decimal::of));
        // Leading zeros mark a code, whose spelling matters however many there are.
        if !matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) {
            match self.room.checked_sub(text.len()) {
                Some(room) => self.room = room,
                None => self.widen(),
            }
        }
    }

    #[cold]
    fn widen(&mut self) {
        let wide = Self { store: Store::Wide(Vec::new()), ..Self::new(false) };
        let packed = std::mem::replace(self, wide);
        if let Store::Packed(cells) = &packed.store {
            self.reserve(cells.capacity());
        }
        (0..packed.len()).for_each(|row| self.push(&packed.spelling(row)));
    }

    /// Makes room for about this many more rows, if there is any.
    pub fn reserve(&mut self, rows: usize) {
        let _ = match &mut self.store {
            Store::Packed(cells) => cells.try_reserve(rows),
            Store::Wide(cells) => cells.try_reserve(rows),
        };
    }

    pub fn shrink_to_fit(&mut self) {
        match &mut self.store {
            Store::Packed(cells) => cells.shrink_to_fit(),
            Store::Wide(cells) => cells.shrink_to_fit(),
        }
    }

    /// Keeps the first `rows`, and the words that they have.
    pub fn truncate(&mut self, rows: usize) {
        match &mut self.store {
            Store::Packed(cells) => cells.truncate(rows),
            Store::Wide(cells) => cells.truncate(rows),
        }
        let word = |row| if let Stored::Word(index) = self.get(row) { Some(index) } else { None };
        let newest = (0..self.len()).filter_map(word).max();
        self.words.truncate(newest.map_or(0, |index| index + 1));
        self.empty = self.words.get_index_of("");
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.store {
            Store::Packed(cells) => cells.len(),
            Store::Wide(cells) => cells.len(),
        }
    }

    /// The distinct cells that are not stored as numbers, in order of appearance.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|word| &**word)
    }

    /// The mark of the numbers that are not among the words, if any has one.
    pub fn mark(&self) -> Option<Decimal> {
        self.mark
    }

    /// One number of each kind that is not among the words: enough to judge their marks by.
    pub fn examples(&self) -> impl Iterator<Item = Number> {
        let (has_doubt, has_proof) = match &self.store {
            Store::Packed(cells) => (
                // Unlike `any`, a count is vectorised, and most columns have none.
                cells.iter().filter(|cell| cell.could_be_thousands()).count() > 0,
                self.mark.is_some()
                    && cells.iter().any(|it| it.has_mark() && !it.could_be_thousands()),
            ),
            Store::Wide(_) => (false, true),
        };
        let marks = [
            self.mark.filter(|_| has_doubt).map(Mark::Ambiguous),
            self.mark.filter(|_| has_proof).map(Mark::Proves),
        ];
        marks.into_iter().flatten().map(|mark| Number {
            value: 0.5,
            mark,
            is_grouped: self.is_grouped,
        })
    }

    /// The cell in `row`, which must exist.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Stored {
        let mark = self.mark.unwrap_or(Decimal::Point);
        match &self.store {
            Store::Packed(cells) => match cells[row].word() {
                Some(index) => Stored::Word(index),
                None => Stored::Number(cells[row].number(mark)),
            },
            Store::Wide(cells) => match cells[row] {
                word if word.is_nan() => Stored::Word(word.to_bits() as u32 as usize),
                value => {
                    let has_mark = self.is_proved && value != value as i64 as f64;
                    let mark = if has_mark { Mark::Proves(mark) } else { Mark::None };
                    Stored::Number(Number { value, mark, is_grouped: false })
                }
            },
        }
    }

    /// A number that two rows share only if they are spelled alike. `row` must exist.
    pub fn key(&self, row: usize) -> u64 {
        match &self.store {
            Store::Packed(cells) => u64::from(cells[row].0),
            Store::Wide(cells) => cells[row].to_bits(),
        }
    }

    /// The text in `row`, which must exist.
    pub fn spelling(&self, row: usize) -> Cow<'_, str> {
        match (self.get(row), &self.store) {
            (Stored::Word(index), _) => Cow::Borrowed(&self.words[index]),
            (_, Store::Packed(cells)) => cells[row].spell(self.mark_byte()).into(),
            (Stored::Number(number), _) if self.mark == Some(Decimal::Comma) => {
                spell(number.value).replace('.', ",").into()
            }
            (Stored::Number(number), _) => spell(number.value).into(),
        }
    }

    #[inline]
    fn mark_byte(&self) -> u8 {
        self.mark.unwrap_or(Decimal::Point).byte()
    }
}
