//! `MindWorld`.

use std::rc::Rc;

use body_client::{Audience, InProcess, Opening, Options, Pace, Recorder, World, WorldSettings};
use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, Os};
use godot::global::Error;
use godot::prelude::*;

use crate::mind::{self, Mind};
use crate::stage::Stage;
use crate::values::reported;
use crate::{editor, files};

const GROUP: &str = "_mind_worlds";

/// Runs the minds of the characters in its tree: in the game's own process, or on a mind server.
///
/// It ticks with the physics, so it follows the pause and the time scale. Its settings count from its first use.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct MindWorld {
    base: Base<Node>,
    /// The folder in which each `X.asl` is the mind `X`.
    #[export(dir)]
    #[var(get = get_minds_folder)]
    #[init(val = "res://minds".into())]
    minds: GString,
    /// Seeds the minds' random numbers.
    #[export]
    #[init(val = 1)]
    seed: i64,
    /// Lets atomic actions, cancels and queries take no world time, and waits for a server, so that runs repeat exactly.
    #[export]
    lockstep: bool,
    /// Without lockstep, starts the action that a mind has foreseen in the very tick in which the last one succeeds.
    #[export]
    #[init(val = true)]
    anticipate: bool,
    /// The steps that all minds may take in one frame, or 0 for no such budget. The others go first in the next.
    #[export(range = (0.0, 100_000.0, or_greater))]
    frame_steps: i64,
    /// Runs behaviors as plain HRP.
    #[export]
    plain_hrp: bool,

    /// A mind server's URL. If it is set, the minds run there, from the server's own programs.
    #[export_group(name = "Server")]
    #[export]
    server: GString,
    /// The world's name on the server. A later game with the same one takes over.
    #[export]
    #[init(val = "game".into())]
    world_id: GString,
    /// Goes on with the minds that the server has stored, in place of a new game.
    #[export]
    resume: bool,
    /// The server's token for bodies. Set it from code, so that it is not saved in a scene.
    #[var]
    token: GString,

    /// Takes up each program that is saved. An exported game never does.
    #[export_group(name = "Debugging")]
    #[export]
    #[init(val = true)]
    hot_reload: bool,
    /// A file or a folder to record the world in, for `mindwire replay`.
    #[export]
    record: GString,
    /// Turns [signal traced] on.
    #[export]
    trace: bool,

    pub stage: Rc<Stage>,
}

#[godot_api]
impl INode for MindWorld {
    fn enter_tree(&mut self) {
        let _ = self.stage.node.set(self.base().instance_id());
        self.base_mut().add_to_group(GROUP);
    }

    #[func(gd_self)]
    fn ready(mut this: Gd<MindWorld>) {
        // Characters may have outlived an earlier world.
        for mind in
            this.get_tree().get_nodes_in_group(mind::GROUP).iter_shared().filter_map(|it| it.try_cast::<Mind>().ok())
        {
            if mind.bind().stage().is_some_and(|stage| stage.is_closed.get()) {
                Mind::join(&mind);
            }
        }
        let debugger = Engine::singleton().get_singleton("EngineDebugger");
        if debugger.is_some_and(|mut debugger| debugger.call("is_active", &[]).booleanize())
            && let Some(probe) = editor::instantiate::<Node>("res://addons/mindwire/editor/probe.gd")
        {
            this.add_child_ex(&probe).internal(godot::classes::node::InternalMode::BACK).done();
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<MindWorld>, delta: f64) {
        MindWorld::step(this, delta);
    }

    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::PREDELETE {
            let stage = self.stage.clone();
            let _others_may_bind = self.base_mut();
            stage.close();
        }
    }
}

impl MindWorld {
    pub fn reloads(&self) -> bool {
        self.hot_reload && self.server.is_empty() && Os::singleton().has_feature("editor")
    }

    pub fn open(&self) -> Result<World, String> {
        let id = self.world_id.to_string();
        let mut options =
            if self.server.is_empty() { Options::in_process(self.host()?, id) } else { Options::new(&self.server, id) };
        (options.seed, options.plain_hrp, options.trace) = (self.seed.cast_unsigned(), self.plain_hrp, self.trace);
        options.opening = if self.resume { Opening::Resume } else { Opening::NewGame };
        options.token = Some(self.token.to_string()).filter(|token| !token.is_empty());
        options.anticipate = self.anticipate;
        options.redial_after = Some(World::REDIAL_AFTER);
        World::new(options, []).map_err(|error| error.to_string())
    }

    fn host(&self) -> Result<InProcess, String> {
        let minds = files::load_minds(&self.minds.to_string()).map_err(|error| error.to_string())?;
        let mut settings = WorldSettings::default();
        settings.limits.frame_steps = self.frame_steps.max(0).cast_unsigned();
        if let Some(mut project) =
            Engine::singleton().get_singleton("ProjectSettings").filter(|_| !self.record.is_empty())
        {
            let path = project.call("globalize_path", &[self.record.to_variant()]).to_string();
            settings.record = Some(Recorder::new(path).map_err(|error| error.to_string())?);
        }
        let host = InProcess::new(minds, settings);
        Ok(if self.reloads() { host.reloading() } else { host })
    }

    /// Scripts may run on it, so the node is not bound meanwhile.
    fn stage_of(this: &Gd<MindWorld>) -> Rc<Stage> {
        let stage = this.bind().stage.clone();
        let _ = stage.node.set(this.instance_id());
        stage
    }
}

#[godot_api]
impl MindWorld {
    /// A tick is over.
    #[signal]
    fn ticked(delta: f64);

    /// Minds have accepted the world, for the first time or again.
    #[signal]
    fn attached();

    /// An agent has sent a message to a name that no agent has.
    #[signal]
    fn message_received(sender: GString, receiver: GString, performative: GString, content: Variant);

    /// An agent has run `.print`. That goes to the output too.
    #[signal]
    fn printed(agent: GString, text: GString);

    /// Something has gone wrong. That goes to the output too.
    #[signal]
    fn problem(message: GString);

    /// The minds have taken up a program that was saved.
    #[signal]
    fn reloaded(mind: GString);

    /// A body or a mind has done something, if [member trace] is on.
    #[signal]
    fn traced(line: VarDictionary);

    /// The world that a node belongs to: the one that is nearest to it in the tree.
    #[func]
    pub fn of(node: Gd<Node>) -> Option<Gd<MindWorld>> {
        let worlds = node.get_tree_or_null()?.get_nodes_in_group(GROUP);
        let mut above = std::iter::successors(Some(node), |node| node.get_parent());
        let world = above
            .find_map(|above| worlds.iter_shared().find(|world| *world == above || above.is_ancestor_of(world)))?;
        world.try_cast().ok()
    }

    /// The mistakes in a folder's programs, each with its file and line, or an empty String.
    #[func]
    fn check(folder: String) -> GString {
        files::load_minds(&folder).err().map_or(GString::new(), |error| GString::from(&error.to_string()))
    }

    /// One tick, for a game that has turned this node's physics processing off. It says whether the tick is over. If not,
    /// lockstep waits for a server, and the next call goes on with the same tick.
    #[func(gd_self)]
    fn step(this: Gd<MindWorld>, delta: f64) -> bool {
        let pace = if this.bind().lockstep { Pace::Lockstep } else { Pace::RealTime };
        MindWorld::stage_of(&this).step(delta, pace).unwrap_or_default()
    }

    /// The minds, the clock and the open goals, or nothing after an error. Save the game's own state before the next tick.
    #[func(gd_self)]
    fn save(this: Gd<MindWorld>) -> PackedByteArray {
        MindWorld::stage_of(&this).save().unwrap_or_default().into()
    }

    /// Cancels every action, and goes back to a save. Restore the game's own state before the next tick. Each [Mind] gets
    /// the saved mind of its name, and the actions that were running start again. After an error, nothing has changed.
    #[func(gd_self)]
    fn load(this: Gd<MindWorld>, save: PackedByteArray) -> Error {
        match MindWorld::stage_of(&this).load(save.as_slice()) {
            Some(true) => Error::OK,
            Some(false) => Error::ERR_FILE_CORRUPT,
            None => Error::ERR_UNAVAILABLE,
        }
    }

    /// Takes a mind out of the world, and gives it as bytes for [method unpark], or nothing after an error. Its actions
    /// are cancelled at once. Call it before the character leaves the tree, and keep the bytes with the game's own state.
    #[func(gd_self)]
    fn park(this: Gd<MindWorld>, mind: Gd<Mind>) -> PackedByteArray {
        let Some((stage, agent)) = Mind::awake(&mind, "park") else { return PackedByteArray::new() };
        if !Rc::ptr_eq(&stage, &MindWorld::stage_of(&this)) {
            reported(Err::<(), _>(format!("park() was given {}, which belongs to another world", mind.get_path())));
            return PackedByteArray::new();
        }
        stage.park(&mind, agent).unwrap_or_default().into()
    }

    /// Gives a [Mind] a parked mind in place of its own, and its character that mind's name. A Mind that is not in the
    /// tree gets it as it enters. After an error, nothing has changed.
    #[func(gd_self)]
    fn unpark(this: Gd<MindWorld>, parked: PackedByteArray, mind: Gd<Mind>) -> Error {
        MindWorld::stage_of(&this).unpark(parked.as_slice(), &mind)
    }

    /// Says all that everybody perceives with one sense, until the next call for that sense.
    #[func(gd_self)]
    fn perceive(this: Gd<MindWorld>, sense: String, percepts: Variant) {
        let stage = MindWorld::stage_of(&this);
        stage
            .facts(&percepts, &this.upcast())
            .map(|percepts| stage.with(|world| world.perceive(Audience::Everyone, &sense, &percepts)));
    }

    /// Lets everybody sense something once.
    #[func(gd_self)]
    fn event(this: Gd<MindWorld>, event: Variant) {
        let stage = MindWorld::stage_of(&this);
        stage.fact(&event).map(|event| stage.with(|world| world.event(Audience::Everyone, event)));
    }

    /// Discards the mind that a load or a resume has brought for this name, and that no character has taken.
    #[func(gd_self)]
    fn forget(this: Gd<MindWorld>, name: String) {
        MindWorld::stage_of(&this).with(|world| world.forget(&name));
    }

    /// Discards every such mind.
    #[func(gd_self)]
    fn forget_all(this: Gd<MindWorld>) {
        MindWorld::stage_of(&this).with(World::forget_all);
    }

    /// World time in seconds: the sum of all ticks, and the only clock that minds have.
    #[func]
    fn get_time(&self) -> f64 {
        self.stage.ask(World::time).unwrap_or_default()
    }

    /// Whether minds were there in the last tick.
    #[func]
    fn is_attached(&self) -> bool {
        self.stage.ask(World::is_attached).unwrap_or_default()
    }

    #[func]
    fn get_minds_folder(&self) -> GString {
        self.minds.clone()
    }

    /// The living minds, oldest first.
    #[func]
    fn get_minds(&self) -> Array<Gd<Mind>> {
        self.stage.cast.borrow().minds().collect()
    }

    /// The living mind of this name, or null.
    #[func]
    fn find_mind(&self, name: String) -> Option<Gd<Mind>> {
        let actor = self.stage.cast.borrow().actor(self.stage.ask(|world| world.find(&name))??)?;
        actor.mind.is_instance_valid().then(|| actor.mind.clone())
    }

    /// The name by which programs know a node. It gets one if it has none.
    #[func]
    fn name_of(&self, node: Gd<Node>) -> GString {
        GString::from(&self.stage.names.borrow_mut().name_of(&node))
    }

    /// The node that programs know by this name, or null if it is gone. One that they have not met is looked for in the tree.
    #[func]
    fn node_named(&self, name: String) -> Option<Gd<Node>> {
        self.stage.names.borrow_mut().find(&name)
    }

    /// Gives a node its name for programs, and says which it got: this one, or with a number if that is taken.
    #[func]
    fn register(&self, node: Gd<Node>, name: String) -> GString {
        if name.is_empty() {
            self.name_of(node)
        } else {
            GString::from(&self.stage.names.borrow_mut().register(&node, &name))
        }
    }

    /// The inspector's URL. For minds in the process it is served from now on, on loopback, at this port or any.
    #[func(gd_self)]
    fn open_inspector(this: Gd<MindWorld>, #[opt(default = 0)] port: u16) -> GString {
        let (stage, server) = (MindWorld::stage_of(&this), this.bind().server.to_string());
        if !server.is_empty() {
            let (scheme, address) = server.split_once("://").unwrap_or(("http", &server));
            return GString::from(&format!(
                "{}://{}",
                scheme.replace("ws", "http"),
                address.trim_end_matches("/v1/attach")
            ));
        }
        if stage.inspector.get().is_none()
            && let Some(url) = stage.with(|world| inspect(world, port)).and_then(reported)
        {
            let _ = stage.inspector.set(url);
        }
        stage.inspector.get().map_or(GString::new(), GString::from)
    }
}

#[cfg(feature = "inspector")]
fn inspect(world: &World, port: u16) -> Result<String, String> {
    let opened = world.with_minds(|minds| mind_server::open_inspector(minds, port));
    opened.ok_or("the minds are on a server")?.map_err(|error| error.to_string())
}

#[cfg(not(feature = "inspector"))]
fn inspect(_: &World, _: u16) -> Result<String, String> {
    Err("this library was built without the inspector".into())
}
