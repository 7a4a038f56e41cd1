//! hayro inflates a stream whole, however large it gets, so they are measured first.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::ZlibDecoder;
use memchr::memmem;

use crate::{Result, limits};

/// A stream may be deflated again and again.
const MOST_FILTERS: usize = 8;

fn inflated_size(bytes: &[u8]) -> usize {
    let mut stream: Box<dyn BufRead> = Box::new(bytes);
    for filters in 0..MOST_FILTERS {
        match stream.fill_buf() {
            Ok(&[method, flags, ..])
                if method & 0x0F == 8 && u16::from_be_bytes([method, flags]) % 31 == 0 => {}
            _ if filters == 0 => return 0,
            _ => break,
        }
        stream = Box::new(BufReader::new(ZlibDecoder::new(stream)));
    }
    let mut limited = stream.take(limits::PART.most as u64 + 1);
    // A damaged stream is as large as its good part.
    let _ = io::copy(&mut limited, &mut io::sink());
    limits::PART.most + 1 - limited.limit() as usize
}

/// Pictures are never decoded, and so are passed over.
pub(super) fn check(path: &Path, file: &[u8]) -> Result<()> {
    let mut reached = 0;
    for at in memmem::find_iter(file, "stream") {
        let (before, after) = (&file[reached..at], &file[at + "stream".len()..]);
        let words = before[memmem::rfind(before, b"obj").unwrap_or(0)..].split(|&byte| byte == b'/');
        if !before.ends_with(b"end") && !words.map(<[u8]>::trim_ascii).any(|word| word == b"Image") {
            limits::PART.check(inflated_size(after.trim_ascii_start()), path)?;
        }
        reached = at;
    }
    Ok(())
}
