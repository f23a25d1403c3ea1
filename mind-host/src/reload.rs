//! Hot reload: notices saved programs, and compiles them for the running worlds.
//!
//! It compares the files' bytes at each look. They are few and small, and unlike the system's file events
//! this works the same for renames, swapped symlinks, includes in other folders and a container's mounts.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::minds::{Files, Origin, Sources, names_in, path_of, version};
use crate::{Minds, log};

/// A change counts once two looks agree on it, so a save takes effect within twice this.
pub const LOOK_EVERY: Duration = Duration::from_millis(150);

/// For one mind whose files have changed: its name, or why it has not been reloaded.
pub type Reloaded = Result<String, String>;

pub struct Watcher {
    minds: Minds,
    files: Arc<dyn Files>,
    folder: PathBuf,
    /// The files that each mind's program was made from.
    running: BTreeMap<String, Sources>,
    /// Each mind's files as they were last compiled, with or without success.
    compiled: BTreeMap<String, Sources>,
    /// Files that differed from those at the last look. An editor may have been halfway through writing them.
    unsettled: BTreeMap<String, Sources>,
}

impl Watcher {
    pub fn new(minds: &Minds) -> Option<Watcher> {
        let Origin { files, folder, sources: compiled } = minds.origin.as_deref()?.clone();
        Some(Watcher {
            minds: minds.clone(),
            files,
            folder,
            running: compiled.clone(),
            compiled,
            unsettled: BTreeMap::new(),
        })
    }

    pub fn minds(&self) -> &Minds {
        &self.minds
    }

    pub fn look(&mut self) -> Vec<Reloaded> {
        let earlier = std::mem::take(&mut self.unsettled);
        let mut reloaded = Vec::new();
        for (name, sources) in self.changed() {
            if earlier.get(&name) != Some(&sources) {
                self.unsettled.insert(name, sources);
            } else {
                reloaded.extend(self.compile(&name, &sources));
            }
        }
        reloaded
    }

    fn changed(&self) -> BTreeMap<String, Sources> {
        let read = |path: String| (path.clone(), self.files.read(&path));
        let mut changed = BTreeMap::new();
        for (name, before) in &self.compiled {
            let now: Sources = before.keys().cloned().map(read).collect();
            changed.extend((now != *before).then(|| (name.clone(), now)));
        }
        // If the folder cannot be listed, each of its minds has just found that out too.
        for name in names_in(&*self.files, &self.folder).unwrap_or_default() {
            if !self.compiled.contains_key(&name) {
                changed.insert(name.clone(), [read(path_of(&self.folder, &name))].into());
            }
        }
        changed
    }

    fn compile(&mut self, name: &str, settled: &Sources) -> Option<Reloaded> {
        let read = |path: &str| settled.get(path).cloned().unwrap_or_else(|| self.files.read(path));
        let (program, sources) = self.minds.loader.compile_one(&path_of(&self.folder, name), &read);
        self.compiled.insert(name.into(), sources.clone());
        match program {
            Ok(_) if self.running.get(name) == Some(&sources) => {
                tracing::info!(target: log::RELOAD, "the files of the mind `{name}` are again those that it runs");
                None
            }
            Ok(program) => {
                self.minds.programs.insert(name.into(), program);
                self.minds.versions.insert(name.into(), version(&self.folder, name, &sources));
                self.running.insert(name.into(), sources);
                Some(Ok(name.into()))
            }
            Err(errors) if self.running.contains_key(name) => {
                Some(Err(format!("the mind `{name}` keeps its old program:\n{errors}")))
            }
            Err(errors) => Some(Err(format!("the mind `{name}` is not loaded:\n{errors}"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    struct Folder {
        root: tempfile::TempDir,
        watcher: Watcher,
    }

    impl Folder {
        /// `dog` includes a file from outside the folder, and `cat` stands alone.
        fn new() -> Folder {
            let root = tempfile::tempdir().unwrap();
            fs::create_dir(root.path().join("minds")).unwrap();
            let dog = "{ include(\"../tricks.asl\") }";
            for (file, text) in [("minds/dog.asl", dog), ("tricks.asl", "sit."), ("minds/cat.asl", "nap.")] {
                fs::write(root.path().join(file), text).unwrap();
            }
            let watcher = Watcher::new(&Minds::load(&root.path().join("minds")).unwrap()).unwrap();
            Folder { root, watcher }
        }

        fn write(&mut self, file: &str, text: &str) -> &mut Folder {
            fs::write(self.root.path().join(file), text).unwrap();
            self
        }

        fn look(&mut self) -> String {
            self.watcher.look().into_iter().flatten().collect::<Vec<_>>().join(" ")
        }

        /// What the second of three looks reloads. The others must find nothing.
        fn settle(&mut self) -> String {
            let [first, second, third] = [(); 3].map(|()| self.look());
            assert_eq!([first, third], ["", ""]);
            second
        }
    }

    #[test]
    fn only_minds_whose_files_changed_are_reloaded() {
        let mut folder = Folder::new();
        assert_eq!(folder.write("minds/cat.asl", "nap.").settle(), "");
        assert_eq!(folder.write("minds/cat.asl", "eat.").settle(), "cat");
        assert_eq!(folder.write("tricks.asl", "beg.").settle(), "dog");
        assert_eq!(folder.write("minds/owl.asl", "hoot.").write("minds/.#owl.asl", "lock.").settle(), "owl");
    }

    #[test]
    fn a_file_caught_empty_in_the_middle_of_a_save_is_not_loaded() {
        let mut folder = Folder::new();
        assert_eq!(folder.write("minds/cat.asl", "").look(), "");
        assert_eq!(folder.write("minds/cat.asl", "purr.").settle(), "cat");
    }

    #[test]
    fn a_broken_or_missing_file_keeps_the_old_program_until_it_is_mended() {
        let mut folder = Folder::new();
        let old = folder.watcher.minds.programs["cat"].clone();
        assert_eq!(folder.write("minds/cat.asl", "nap(.").settle(), "");
        fs::remove_file(folder.root.path().join("minds/cat.asl")).unwrap();
        assert_eq!(folder.settle(), "");
        assert_eq!(folder.write("minds/cat.asl", "{ include(\"../later.asl\") }").settle(), "");
        assert!(Arc::ptr_eq(&old, &folder.watcher.minds.programs["cat"]));
        assert_eq!(folder.write("later.asl", "nap.").settle(), "cat");
    }

    #[test]
    fn a_mistake_that_is_undone_disturbs_no_agent() {
        let mut folder = Folder::new();
        assert_eq!(folder.write("minds/cat.asl", "nap(.").settle(), "");
        assert_eq!(folder.write("minds/cat.asl", "nap.").settle(), "");
    }

    #[test]
    fn a_save_by_rename_is_noticed() {
        let mut folder = Folder::new();
        folder.write("minds/cat.asl.tmp", "eat.");
        fs::rename(folder.root.path().join("minds/cat.asl.tmp"), folder.root.path().join("minds/cat.asl")).unwrap();
        assert_eq!(folder.settle(), "cat");
    }
}
