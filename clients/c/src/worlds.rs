//! Opens and closes worlds, and tells them of bodies.

use std::cell::RefCell;
use std::ffi::c_char;
use std::ptr::null;
use std::sync::PoisonError;
use std::time::Duration;

use body_client::{ActionKind, InProcess, Manifest, Minds, Opening, Options, Recorder, World, WorldSettings};

use crate::foreign::{Lent, MwPair, Out, given, list, optional_text, pairs, text};
use crate::handles::{self, MwWorld, with};
use crate::status::{Done, MwStatus, bad_argument, guard};

/// How a world runs. Begin with `mw_default_options`, and set one of `minds`, `sources` and `url`.
#[repr(C)]
pub struct MwOptions {
    /// A folder in which each X.asl is the mind X. The minds run in this process.
    pub minds: *const c_char,
    /// The same, for programs as text: each is named by its path, such as "dog.asl" or "lib/tricks.asl".
    pub sources: *const MwPair,
    pub source_count: usize,
    /// A mind server: http:// or https:// for gRPC, and ws:// or wss:// for a WebSocket.
    pub url: *const c_char,
    /// The world's name. On a server, a later game with the same one takes over. "game" by default.
    pub world_id: *const c_char,
    /// Seeds the minds of a new game. 1 by default.
    pub seed: u64,
    /// Runs behaviors as plain HRP.
    pub plain_hrp: bool,
    /// Asks for `MW_EVENT_KIND_TRACE`.
    pub trace: bool,
    /// With `minds`: takes up each program that is saved.
    pub reload: bool,
    /// With `url`: goes on with the minds that the server has stored, in place of a new game.
    pub resume: bool,
    /// In the process: how many threads agents think on. 1, the caller's, by default.
    pub threads: u32,
    /// In the process: the steps of all agents in one frame, or 0 for no such budget.
    pub frame_steps: u64,
    /// In the process: a file or a folder to record the world in.
    pub record: *const c_char,
    /// With `url`: the server's token for bodies.
    pub token: *const c_char,
    /// With `url`: the certificates to trust, as PEM, in place of the system's.
    pub ca_cert: *const c_char,
    /// With `url`: further HTTP headers.
    pub headers: *const MwPair,
    pub header_count: usize,
    /// With `url`: how long a server may be silent before it is dialled again, or 0 for ever. 20 s by default.
    pub redial_after_ms: u64,
    /// With `url`: the most memory for frames that a server which is killed would need again. 256 MiB by default.
    pub max_kept_bytes: usize,
    /// With `url`: the most changes that queue up in real time, before they are dropped for a resync. 1,000,000 by default.
    pub max_backlog: usize,
    /// In real time, starts the action that a mind has foreseen in the tick in which the last one succeeds. On by default.
    pub anticipate: bool,
}

/// How an action ends.
#[repr(u32)]
#[expect(dead_code, reason = "it is for the header: a caller's number is checked before it is trusted")]
pub enum MwActionKind {
    /// At once.
    Atomic,
    /// When it succeeds or fails.
    Fixed,
    /// When it is cancelled or fails.
    Open,
}

/// One action of a body.
#[repr(C)]
pub struct MwAction {
    pub name: *const c_char,
    pub arity: u32,
    /// An `MwActionKind`.
    pub kind: u32,
    /// The parts of the body that it occupies, such as "legs". Actions that share one never run together.
    pub channels: *const *const c_char,
    pub channel_count: usize,
}

/// A percept or a sense event of a body.
#[repr(C)]
pub struct MwPercept {
    pub name: *const c_char,
    pub arity: u32,
}

/// A kind of body.
#[repr(C)]
pub struct MwBody {
    pub kind: *const c_char,
    pub actions: *const MwAction,
    pub action_count: usize,
    /// For tools that check a body. Declare all, or none.
    pub percepts: *const MwPercept,
    pub percept_count: usize,
}

/// The options that a world has unless you change them.
#[unsafe(no_mangle)]
pub extern "C" fn mw_default_options() -> MwOptions {
    let Options { seed, max_kept_bytes, max_backlog, anticipate, .. } = Options::new("", "");
    MwOptions {
        minds: null(),
        sources: null(),
        source_count: 0,
        url: null(),
        world_id: c"game".as_ptr(),
        seed,
        plain_hrp: false,
        trace: false,
        reload: false,
        resume: false,
        threads: 1,
        frame_steps: 0,
        record: null(),
        token: null(),
        ca_cert: null(),
        headers: null(),
        header_count: 0,
        redial_after_ms: World::REDIAL_AFTER.as_millis() as u64,
        max_kept_bytes,
        max_backlog,
        anticipate,
    }
}

/// Compiles the minds, or checks the server's URL. Nothing is dialled before the first tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_open(options: *const MwOptions, world: *mut MwWorld) -> MwStatus {
    guard(|| {
        let (world, options) = unsafe { (Out::needed("world", world)?, read_options(given("options", options)?)?) };
        world.give(handles::add(World::new(options, [])?));
        Ok(())
    })
}

unsafe fn read_options(own: &MwOptions) -> Done<Options> {
    let (id, folder, url) = unsafe {
        (text("world_id", own.world_id)?, optional_text("minds", own.minds)?, optional_text("url", own.url)?)
    };
    let sources = unsafe { pairs("sources", own.sources, own.source_count) }?;
    let mut options = match (folder, sources.is_empty(), url) {
        (Some(_), true, None) | (None, false, None) if own.resume => {
            return Err(bad_argument("`resume` needs a server, as minds in the process are stored only by a save"));
        }
        (Some(folder), true, None) => Options::in_process(unsafe { host(Minds::load(folder.as_ref()), own) }?, id),
        (None, false, None) => {
            Options::in_process(unsafe { host(Minds::from_sources(&sources.into_iter().collect()), own) }?, id)
        }
        (None, true, Some(url)) => Options::new(url, id),
        _ => return Err(bad_argument("set one of `minds`, `url`, and `sources` with `source_count`")),
    };
    (options.seed, options.plain_hrp, options.trace) = (own.seed, own.plain_hrp, own.trace);
    (options.max_kept_bytes, options.max_backlog) = (own.max_kept_bytes, own.max_backlog);
    options.anticipate = own.anticipate;
    options.opening = if own.resume { Opening::Resume } else { Opening::NewGame };
    options.redial_after = (own.redial_after_ms > 0).then(|| Duration::from_millis(own.redial_after_ms));
    options.token = unsafe { optional_text("token", own.token) }?.map(String::from);
    options.ca_cert = unsafe { optional_text("ca_cert", own.ca_cert) }?.map(Vec::from);
    options.headers = unsafe { pairs("headers", own.headers, own.header_count) }?;
    Ok(options)
}

unsafe fn host(minds: Result<Minds, body_client::LoadError>, own: &MwOptions) -> Done<InProcess> {
    let minds = minds.map_err(|error| MwStatus::BadMinds.because(error))?;
    let mut settings = WorldSettings::default();
    (settings.threads, settings.limits.frame_steps) = (own.threads as usize, own.frame_steps);
    let record = unsafe { optional_text("record", own.record) }?;
    settings.record = record
        .map(|path| {
            Recorder::new(path).map_err(|error| MwStatus::Failed.because(format!("cannot record to {path}: {error}")))
        })
        .transpose()?;
    let host = InProcess::new(minds, settings);
    Ok(if own.reload { host.reloading() } else { host })
}

/// Ends a world, and frees all of it. Its actions are over, with no further event. It waits this long at most for a
/// server to store the minds.
#[unsafe(no_mangle)]
pub extern "C" fn mw_close(world: MwWorld, patience_ms: u32) -> MwStatus {
    guard(|| {
        let connection = handles::remove(world)?.lock().unwrap_or_else(PoisonError::into_inner).world.close();
        connection.map(|connection| connection.close_blocking(Duration::from_millis(patience_ms.into())));
        Ok(())
    })
}

/// Adds a kind of body, at any time before a spawn names it. If there is one of that name, nothing changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_add_body(world: MwWorld, body: *const MwBody) -> MwStatus {
    with(world, |world| {
        world.add_body(unsafe { manifest(given("body", body)?) }?);
        Ok(())
    })
}

thread_local! {
    static PRINTED: RefCell<Lent> = RefCell::default();
}

/// Gives a kind of body as the text of a .body file, by which `mindwire check` and stories know it. It lasts until this
/// thread's next `mw_print_body`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_print_body(body: *const MwBody, text: *mut *const c_char) -> MwStatus {
    guard(|| {
        let (text, manifest) = unsafe { (Out::needed("text", text)?, manifest(given("body", body)?)?) };
        PRINTED.with_borrow_mut(|lent| {
            lent.clear();
            text.give(lent.text(&manifest.to_body_file()));
        });
        Ok(())
    })
}

unsafe fn manifest(body: &MwBody) -> Done<Manifest> {
    let mut manifest = Manifest::new(unsafe { text("kind", body.kind) }?);
    for action in unsafe { list("actions", body.actions, body.action_count) }? {
        let kind = [ActionKind::Atomic, ActionKind::Fixed, ActionKind::Open].get(action.kind as usize);
        let kind = *kind.ok_or_else(|| bad_argument(format!("{} is no MwActionKind", action.kind)))?;
        let channels = unsafe { list("channels", action.channels, action.channel_count) }?;
        let channels: Vec<_> =
            channels.iter().map(|channel| unsafe { text("channels", *channel) }).collect::<Done<_>>()?;
        manifest = manifest.action(unsafe { text("name", action.name) }?, action.arity as usize, kind, channels);
    }
    for percept in unsafe { list("percepts", body.percepts, body.percept_count) }? {
        manifest = manifest.percept(unsafe { text("name", percept.name) }?, percept.arity as usize);
    }
    Ok(manifest)
}

/// Serves the inspector over minds in the process, on loopback, at this port or with 0 at any. It gives the URL, which
/// lasts until the world is closed. A library that was built without the inspector fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_open_inspector(world: MwWorld, port: u16, url: *mut *const c_char) -> MwStatus {
    guard(|| {
        handles::visit(world, |open| {
            let url = unsafe { Out::needed("url", url) }?;
            let opened = match &mut open.inspector {
                Some(opened) => opened,
                none => none.insert(std::ffi::CString::new(inspect(&open.world, port)?).unwrap_or_default()),
            };
            url.give(opened.as_ptr());
            Ok(())
        })
    })
}

#[cfg(feature = "inspector")]
fn inspect(world: &World, port: u16) -> Done<String> {
    let opened = world.with_minds(|minds| mind_server::open_inspector(minds, port));
    opened
        .ok_or_else(|| bad_argument("the minds are on a server, which has the inspector"))?
        .map_err(|error| MwStatus::Failed.because(error))
}

#[cfg(not(feature = "inspector"))]
fn inspect(_: &World, _: u16) -> Done<String> {
    Err(MwStatus::Failed.because("this library was built without the inspector"))
}
