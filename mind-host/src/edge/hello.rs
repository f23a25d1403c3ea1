//! What a Hello must be.

use mind_core::{ActionKind, ActionSpec, Manifest};
use mindwire_proto::PROTOCOL_VERSION;
use mindwire_proto::v1::{self as proto, Refusal, RefusalKind};

use super::refusal;

const WORLD_ID_BYTES: usize = 256;
const SMALLEST_PART_BYTES: u32 = 1024;

pub fn check_hello(hello: &proto::Hello) -> Result<(), Refusal> {
    let (version, id) = (hello.protocol_version, &hello.world_id);
    if version != PROTOCOL_VERSION {
        let message = format!("Hello has protocol_version {version}, and this server speaks {PROTOCOL_VERSION}");
        return Err(refusal(RefusalKind::UnsupportedVersion, message));
    }
    if !(1..=WORLD_ID_BYTES).contains(&id.len()) {
        let message = format!("Hello's world_id has {} bytes, and must have 1 to {WORLD_ID_BYTES}", id.len());
        return Err(refusal(RefusalKind::BadHello, message));
    }
    if id.contains(char::is_control) {
        return Err(refusal(RefusalKind::BadHello, format!("Hello's world_id {id:?} has a control character")));
    }
    if (1..SMALLEST_PART_BYTES).contains(&hello.part_bytes) {
        let message =
            format!("Hello's part_bytes is {}, and must be 0 or from {SMALLEST_PART_BYTES} up", hello.part_bytes);
        return Err(refusal(RefusalKind::BadHello, message));
    }
    // Read as the default, it would discard the stored minds.
    if proto::Opening::try_from(hello.opening).is_err() {
        return Err(refusal(RefusalKind::BadHello, format!("Hello's opening is {}, which is unknown", hello.opening)));
    }
    Ok(())
}

/// The core checks the rest.
pub fn manifest(manifest: proto::Manifest) -> Result<Manifest, String> {
    let action = |spec: proto::ActionSpec| {
        let kind = match spec.kind() {
            proto::ActionKind::Atomic => ActionKind::Atomic,
            proto::ActionKind::Fixed => ActionKind::Fixed,
            proto::ActionKind::Open => ActionKind::Open,
            proto::ActionKind::Unspecified => {
                let (body, name, arity) = (&manifest.kind, spec.name, spec.arity);
                return Err(format!("the action `{name}/{arity}` of the body `{body}` has no kind"));
            }
        };
        Ok(ActionSpec { name: spec.name, arity: spec.arity as usize, kind, channels: spec.channels })
    };
    let actions = manifest.actions.into_iter().map(action).collect::<Result<_, _>>()?;
    let percepts = manifest.percepts.into_iter().map(|spec| (spec.name, spec.arity as usize)).collect();
    Ok(Manifest { kind: manifest.kind, actions, percepts })
}
