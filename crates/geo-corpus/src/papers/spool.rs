//! Papers wait on disk until all are read, since the last may be a copy of the first.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use geo_core::Document;
use tempfile::SpooledTempFile;

use super::Paper;
use super::duplicates::{Key, firsts, merge};
use crate::{Log, Result};

/// A smaller spool stays in memory.
const IN_MEMORY: usize = 8 << 20;
const BUFFER: usize = 1 << 16;

pub(crate) struct Spool {
    file: BufWriter<SpooledTempFile>,
    keys: Vec<Key>,
    /// Where each paper starts, and the last ends.
    starts: Vec<u64>,
}

fn fault(error: io::Error) -> crate::Error {
    geo_core::Error::writing(&std::env::temp_dir())(error).into()
}

impl Spool {
    pub fn new() -> Self {
        Self {
            file: BufWriter::with_capacity(BUFFER, SpooledTempFile::new(IN_MEMORY)),
            keys: Vec::new(),
            starts: vec![0],
        }
    }

    /// No text holds a NUL, so one ends each value.
    pub fn push(&mut self, paper: &Paper) -> Result<()> {
        let mut end = self.starts[self.keys.len()];
        for value in &paper.0 {
            let value = if value.contains('\0') { &value.replace('\0', "") } else { value };
            self.file.write_all(value.as_bytes()).and_then(|()| self.file.write_all(&[0])).map_err(fault)?;
            end += value.len() as u64 + 1;
        }
        self.keys.push(Key::of(paper));
        self.starts.push(end);
        Ok(())
    }

    /// Each paper once, where its first record stood.
    pub fn merged(self, log: &Log) -> Result<impl Iterator<Item = Result<Document>> + use<>> {
        let starts = self.starts;
        let mut file = self.file.into_inner().map_err(|error| fault(error.into_error()))?;
        file.rewind().map_err(fault)?;
        let (mut file, mut position, mut text) = (BufReader::with_capacity(BUFFER / 4, file), 0, Vec::new());
        let mut read = move |index: usize| -> io::Result<Paper> {
            file.seek_relative(starts[index] as i64 - position as i64)?;
            position = starts[index + 1];
            text.resize((position - starts[index]) as usize, 0);
            file.read_exact(&mut text)?;
            let mut values = str::from_utf8(&text).map_err(io::Error::other)?.split('\0');
            Ok(Paper(std::array::from_fn(|_| values.next().unwrap_or_default().to_owned())))
        };
        // A read that fails here fails again below.
        let firsts = firsts(&self.keys, |index| read(index).ok());
        let mut order: Vec<usize> = (0..firsts.len()).collect();
        order.sort_by_key(|&index| firsts[index]);
        log.tally().summary.merged += order.iter().filter(|&&index| firsts[index] != index).count();

        let mut order = order.into_iter().peekable();
        let mut next = move || -> io::Result<Option<Document>> {
            let Some(first) = order.next() else { return Ok(None) };
            let mut paper = read(first)?;
            while let Some(copy) = order.next_if(|&index| firsts[index] == first) {
                paper = merge(paper, read(copy)?);
            }
            Ok(Some(paper.into_document()))
        };
        Ok(std::iter::from_fn(move || next().map_err(fault).transpose()))
    }
}
