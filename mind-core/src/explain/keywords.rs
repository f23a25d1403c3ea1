//! What an inspector searches agents and beliefs for.

/// Words that must all occur, in small or capital letters.
pub(super) struct Keywords(Vec<String>);

impl Keywords {
    pub fn new(words: &str) -> Keywords {
        Keywords(words.split_whitespace().map(str::to_lowercase).collect())
    }

    pub fn finds(&self, text: impl FnOnce() -> String) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let text = text().to_lowercase();
        self.0.iter().all(|word| text.contains(word))
    }
}
