//! How alike two names are, as a slip of the hand or of the memory would make them.

/// Longer names are compared only for their case.
const LONGEST: usize = 64;

/// From the least likely to be one name to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// Other words, or one word with other marks: `A` and `B`, `X1` and `X2`, `OldX` and `OldY`.
    Unlike,
    /// As often two names as one: `Pos` and `Position`, `Task` and `Tasks`, `Ag` and `Ah`.
    Related,
    /// A letter more, less or other: `Enemy` and `Enemey`, but also `Role` and `Rule`.
    Near,
    /// The same letters: `AgentId` and `AgentID`, `Place` and `Palce`, `Who` and `_Who`.
    Same,
}

/// A name, ready to be compared.
pub(super) struct Spelling {
    /// In lower case, without `_`.
    letters: Vec<char>,
    /// Whether each letter is a mark that tells names apart: a digit, or a letter that is a word of its own.
    marks: Vec<bool>,
    /// Where its last word begins.
    last_word: usize,
}

impl Spelling {
    pub fn of(name: &str) -> Spelling {
        let written: Vec<char> = name.chars().collect();
        let mut spelling = Spelling { letters: Vec::new(), marks: Vec::new(), last_word: 0 };
        for (at, &letter) in written.iter().enumerate().filter(|(_, letter)| **letter != '_') {
            let begins = at == 0 || written[at - 1] == '_' || letter.is_uppercase();
            // A word in capitals is a word too, not a row of marks.
            let is_shouted = letter.is_uppercase() && capitals_around(&written, at) > 3;
            if begins && !(is_shouted && at > 0 && written[at - 1] != '_') {
                spelling.last_word = spelling.letters.len();
            }
            let is_alone = begins && !is_shouted && !written.get(at + 1).is_some_and(|next| next.is_lowercase());
            spelling.marks.push(letter.is_numeric() || is_alone);
            spelling.letters.push(letter.to_lowercase().next().unwrap_or(letter));
        }
        spelling
    }

    pub fn likeness(&self, other: &Spelling) -> Likeness {
        let (short, long) = if self.letters.len() <= other.letters.len() { (self, other) } else { (other, self) };
        let (a, b) = (&short.letters, &long.letters);
        if a == b {
            return Likeness::Same;
        }
        if a.is_empty() || b.len() > LONGEST {
            return Likeness::Unlike;
        }
        let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let end = a[start..].iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
        let are_marks = |name: &Spelling| name.marks[start..name.marks.len() - end].iter().all(|is_mark| *is_mark);
        let is_axis = |letter: &char| matches!(letter, 'x' | 'y' | 'z');
        let one_letter = if b.len() > 2 { Likeness::Near } else { Likeness::Related };
        match (&a[start..a.len() - end], &b[start..b.len() - end]) {
            ([], [twice]) if twice.is_alphabetic() && start > 2 && a[start - 1] == *twice => Likeness::Near,
            _ if are_marks(short) && are_marks(long) => Likeness::Unlike,
            ([p, q], [r, s]) if (p, q) == (s, r) => Likeness::Same,
            ([p], [q]) if is_axis(p) && is_axis(q) => Likeness::Unlike,
            ([], ['s']) if end == 0 => Likeness::Related,
            ([] | [_], [_]) => one_letter,
            // A word more makes another name, as in `Pos` and `NewPos`.
            _ if start > 0 && a.len() > 1 && short.last_word == long.last_word && abbreviates(a, b) => {
                Likeness::Related
            }
            _ if a.len() > 6 && short.last_word == long.last_word && start > 1 && two_apart(a, b) => Likeness::Related,
            _ => Likeness::Unlike,
        }
    }
}

/// How many capitals stand in a row here, counting no further than three to each side.
fn capitals_around(name: &[char], at: usize) -> usize {
    let before = name[..at].iter().rev().take(3).take_while(|letter| letter.is_uppercase());
    before.count() + name[at..].iter().take(4).take_while(|letter| letter.is_uppercase()).count()
}

/// Whether the short name is the long one with letters left out.
fn abbreviates(short: &[char], long: &[char]) -> bool {
    let mut rest = long.iter();
    short.iter().all(|letter| rest.any(|other| other == letter))
}

fn two_apart(a: &[char], b: &[char]) -> bool {
    b.len() - a.len() <= 2 && strsim::generic_damerau_levenshtein(a, b) <= 2
}
