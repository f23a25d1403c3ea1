//! What a program's partners in joint behaviors know. A role may be for agents that run another program.

use std::path::{Path, PathBuf};

use mind_lang::analysis::{Analysis, Partners, Signature};

use super::Checker;
use crate::files;

/// A program that has joint behaviors.
pub(super) struct Member {
    program: PathBuf,
    /// Each with the file that it is written in.
    joints: Vec<(Signature, PathBuf)>,
    beliefs: Vec<Signature>,
    goals: Vec<Signature>,
}

fn joints(analysis: &Analysis) -> Vec<(Signature, PathBuf)> {
    analysis.joints().into_iter().map(|(joint, file)| (joint, files::identity(file))).collect()
}

impl Checker<'_> {
    /// The other programs of its folder that have one of its joint behaviors.
    pub(super) fn partners(&mut self, analysis: &Analysis) -> Partners {
        let (own, program, mut partners) =
            (joints(analysis), Path::new(analysis.program().name()), Partners::default());
        let folder = files::folder_of(program);
        if !own.is_empty() && !self.members.contains_key(folder) {
            let members = files::programs_in(folder).iter().filter_map(|other| self.member(other)).collect();
            self.members.insert(folder.to_owned(), members);
        }
        let is_shared = |(joint, _): &&(Signature, PathBuf)| own.iter().any(|(other, _)| other == joint);
        let program = files::identity(program);
        for other in self.members.get(folder).into_iter().flatten().filter(|other| other.program != program) {
            let shared: Vec<_> = other.joints.iter().filter(is_shared).collect();
            if !shared.is_empty() {
                partners.beliefs.extend_from_slice(&other.beliefs);
                partners.goals.extend_from_slice(&other.goals);
            }
            partners.joints.extend(shared.into_iter().filter(|it| !own.contains(it)).map(|(joint, _)| joint.clone()));
        }
        partners
    }

    fn member(&mut self, program: &Path) -> Option<Member> {
        let analysis = self.analyse(program);
        let joints = Some(joints(&analysis)).filter(|joints| !joints.is_empty())?;
        let bodies = self.bodies(&analysis);
        // Without a list of percepts, whatever it asks about may be one. A mere part of others has no agents.
        let is_open = bodies.iter().any(|body| body.percepts.is_empty())
            || bodies.is_empty() && self.includers(program).is_empty();
        let mut beliefs = if is_open { analysis.beliefs() } else { analysis.believed() };
        beliefs.extend(bodies.into_iter().flat_map(|body| body.percepts));
        Some(Member { program: files::identity(program), joints, beliefs, goals: analysis.goals() })
    }
}
