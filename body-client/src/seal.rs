//! The wrapping of a save, by which a foreign, damaged or newer one is told before anything in it is read.
//!
//! Eight bytes of magic, the version, the length of the rest, its XXH3 checksum, and then each section after its
//! length. Numbers have eight bytes, the lowest first.

use xxhash_rust::xxh3::xxh3_64;

use crate::SaveError;

/// One sort of save, as this release writes it.
pub struct Seal {
    /// Its first bytes.
    pub magic: [u8; 8],
    /// From 1.
    pub version: u64,
}

impl Seal {
    /// Joins the sections into a save.
    pub fn wrap(&self, sections: &[&[u8]]) -> Vec<u8> {
        let mut rest = Vec::new();
        for section in sections {
            rest.extend((section.len() as u64).to_le_bytes());
            rest.extend_from_slice(section);
        }
        let numbers = [self.version, rest.len() as u64, xxh3_64(&rest)].map(u64::to_le_bytes);
        [&self.magic, numbers.as_flattened(), &rest].concat()
    }

    /// The sections of a save.
    pub fn open<'a, const N: usize>(&self, save: &'a [u8]) -> Result<[&'a [u8]; N], SaveError> {
        let damaged = |cause: &str| SaveError::Damaged(cause.into());
        let cut_short = || damaged("it is cut short");
        let Some(mut rest) = save.strip_prefix(&self.magic) else {
            return Err(if self.magic.starts_with(save) { cut_short() } else { SaveError::NotASave });
        };
        match number(&mut rest).ok_or_else(cut_short)? {
            0 => return Err(damaged("it has no version")),
            found if found > self.version => return Err(SaveError::Newer { found, known: self.version }),
            _ => {}
        }
        let (length, checksum) = number(&mut rest).zip(number(&mut rest)).ok_or_else(cut_short)?;
        if (rest.len() as u64) < length {
            return Err(cut_short());
        }
        if rest.len() as u64 > length || xxh3_64(rest) != checksum {
            return Err(damaged("its checksum does not fit"));
        }
        let mut sections = [&[][..]; N];
        for section in &mut sections {
            let length = number(&mut rest).and_then(|length| usize::try_from(length).ok());
            *section =
                length.and_then(|length| rest.split_off(..length)).ok_or_else(|| damaged("a part is missing"))?;
        }
        Ok(sections)
    }
}

fn number(bytes: &mut &[u8]) -> Option<u64> {
    Some(u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?))
}
