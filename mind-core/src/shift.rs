//! Moves the times that an agent has noted: for a cutscene, in which its time limits stand still, and for a world whose
//! clock is behind the one that it was parked in.

/// A limit that stands still lies this far ahead meanwhile, so that nothing need ask whether it counts.
pub(crate) const FAR: u64 = 1 << 50;

#[derive(Clone, Copy)]
pub(crate) enum Shift {
    StopLimits,
    /// They go on, after they have stood still from the first time to the second.
    StartLimits(u64, u64),
    /// Every time is so much earlier.
    Back(u64),
}

impl Shift {
    /// For a time by which something must be over, or from which that counts.
    pub fn limit(self, time: &mut u64) {
        *time = match self {
            Shift::StopLimits => time.saturating_add(FAR),
            Shift::StartLimits(from, _) if time.saturating_sub(from) < FAR / 2 => *time,
            Shift::StartLimits(from, to) => (*time - FAR.min(*time)).saturating_add(to.saturating_sub(from)),
            Shift::Back(by) => time.saturating_sub(by),
        }
    }

    /// For any other time.
    pub fn moment(self, time: &mut u64) {
        if let Shift::Back(by) = self {
            *time = time.saturating_sub(by);
        }
    }
}
