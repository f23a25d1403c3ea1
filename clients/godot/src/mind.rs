//! `Mind`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use body_client::{AgentId, Message, Spawn, Term, World};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::awaiting;
use crate::cast::Cast;
use crate::controls::Parking;
use crate::goal::MindGoal;
use crate::names::is_doomed;
use crate::stage::Stage;
use crate::term::MindTerm;
use crate::values::reported;
use crate::world::MindWorld;

pub const GROUP: &str = "_minds";

/// Gives its parent, the character, a mind.
///
/// The character's methods are the actions that its program can take. A plain one is atomic, and one that awaits lasts.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct Mind {
    base: Base<Node>,
    /// Its program: `dog` for `dog.asl` in the world's folder of minds.
    #[export]
    pub mind: GString,
    /// How programs and saves know it. If it is empty, that is the character's name in snake case.
    #[export]
    pub agent_name: GString,
    /// Other numbers for its program's emotions, such as `{"fear.start": 0.3}`.
    #[export]
    personality: VarDictionary,
    /// Beliefs beside its program's, such as `home(kennel)`.
    #[export]
    beliefs: PackedStringArray,
    /// Its first goals, after its program's.
    #[export]
    goals: PackedStringArray,
    /// Its world, if the tree has more than one.
    #[export]
    world: Option<Gd<MindWorld>>,
    stage: RefCell<Option<Rc<Stage>>>,
    pub agent: Cell<Option<AgentId>>,
    /// It is in the tree, and not paused there. Asking Godot in each tick would cost more than most minds do.
    pub is_active: Rc<Cell<bool>>,
    pub parking: RefCell<Parking>,
    /// What `perceive` has said, which holds on for a mind that is unparked here.
    pub senses: RefCell<BTreeMap<String, Vec<Term>>>,
    has_warned: Cell<bool>,
}

#[godot_api]
impl INode for Mind {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                // It joins its world when it is ready, as that may come later in the tree.
                self.base_mut().request_ready();
                self.base_mut().add_to_group(GROUP);
            }
            NodeNotification::EXIT_TREE => self.is_active.set(false),
            NodeNotification::POST_ENTER_TREE | NodeNotification::PAUSED | NodeNotification::UNPAUSED => {
                self.is_active.set(self.base().is_inside_tree() && self.base().can_process());
            }
            _ => {}
        }
    }

    #[func(gd_self)]
    fn ready(this: Gd<Mind>) {
        Mind::join(&this);
    }

    /// Its actions get to end while the character is whole. Whether it comes back is known only by the next tick.
    #[func(gd_self)]
    fn exit_tree(this: Gd<Mind>) {
        let (stage, agent) = (this.bind().stage(), this.bind().agent.get());
        let Some(stage) = stage else { return };
        stage.cast.borrow_mut().note_move(this.instance_id(), agent);
        match agent {
            Some(agent) if is_doomed(&this.upcast()) => stage.despawn(agent),
            Some(agent) => stage.actions.put_off_all_of(agent),
            None => {}
        }
    }
}

impl Mind {
    pub fn stage(&self) -> Option<Rc<Stage>> {
        self.stage.borrow().clone()
    }

    pub fn agent_in(&self, stage: &Stage) -> Option<AgentId> {
        self.agent.get().filter(|_| self.stage().is_some_and(|own| std::ptr::eq(&*own, stage)))
    }

    pub fn join(this: &Gd<Mind>) -> Option<Rc<Stage>> {
        let chosen = this.bind().world.as_ref().filter(|world| world.is_instance_valid()).cloned();
        let Some(world) = chosen.or_else(|| MindWorld::of(this.clone().upcast())) else {
            return reported(Err(format!("{} has no world: add a MindWorld node to the scene", this.get_path())));
        };
        let stage = world.bind().stage.clone();
        if this.bind().stage.replace(Some(stage.clone())).is_none_or(|former| !Rc::ptr_eq(&former, &stage)) {
            this.bind().agent.set(None);
        }
        stage.cast.borrow_mut().note_move(this.instance_id(), None);
        Some(stage)
    }

    /// Spawns it now, if it has yet to be.
    fn living(this: &Gd<Mind>) -> Option<(Rc<Stage>, AgentId)> {
        let (stage, agent) = (this.bind().stage(), this.bind().agent.get());
        if let Some(living) = stage.zip(agent) {
            return Some(living);
        }
        if !this.is_inside_tree() {
            return reported(Err(
                "a Mind can be told nothing before it is in the tree; give it `goals` and `beliefs` instead",
            ));
        }
        let stage = (!is_doomed(&this.clone().upcast())).then(|| Mind::join(this))??;
        stage.spawn(this).map(|agent| (stage, agent))
    }

    /// As [`living`](Mind::living), for a call that a parked one cannot pass over in silence.
    pub fn awake(this: &Gd<Mind>, call: &str) -> Option<(Rc<Stage>, AgentId)> {
        if this.bind().is_parked() {
            return reported(Err(format!("{call}() cannot be used on `{}`, who is parked", this.bind().get_agent())));
        }
        Mind::living(this)
    }

    pub fn describe(&self, stage: &Stage, spawn: &mut Spawn) {
        for (name, value) in self.personality.iter_shared() {
            let number = value
                .try_to_relaxed()
                .map_err(|_| format!("in a personality, `{name}` is {value}, which is no number"));
            spawn.personality.extend(reported(number).map(|number| (name.to_string(), number)));
        }
        let filled = |texts: &PackedStringArray| {
            Vec::from_iter(texts.as_slice().iter().filter(|text| !text.is_empty()).map(GString::to_variant))
        };
        spawn.beliefs = filled(&self.beliefs).iter().filter_map(|belief| stage.fact(belief)).collect();
        spawn.goals = filled(&self.goals).iter().filter_map(|goal| stage.term(goal)).collect();
    }

    /// It warns once of a name that a mind with emotions does not have. One with arguments may only be at rest.
    fn shown<T: Default>(&self, sort: &str, name: &str, find: impl FnOnce(&World, AgentId) -> Option<T>) -> T {
        let (found, has_emotions) =
            self.read(|world, agent| (find(world, agent), world.emotions(agent).next().is_some()));
        if found.is_none() && has_emotions && !name.ends_with(')') && !self.has_warned.replace(true) {
            godot::global::push_warning(&[
                format!("Mindwire: the mind `{}` has no {sort} `{name}`", self.mind).to_variant()
            ]);
        }
        found.unwrap_or_default()
    }

    fn read<T: Default>(&self, question: impl FnOnce(&World, AgentId) -> T) -> T {
        let living = self.stage().zip(self.agent.get());
        living.and_then(|(stage, agent)| stage.ask(|world| question(world, agent))).unwrap_or_default()
    }
}

#[godot_api]
impl Mind {
    /// As a goal's priority: those that are written in the program.
    #[constant]
    const AS_WRITTEN: i32 = i32::MIN;

    /// An action begins.
    #[signal]
    fn action_started(action: Gd<MindTerm>);

    /// An action has `succeeded`, `failed` or been `cancelled`.
    #[signal]
    fn action_ended(action: Gd<MindTerm>, outcome: GString);

    /// Starts an intention. A priority replaces those in the program.
    #[func(gd_self)]
    fn add_goal(this: Gd<Mind>, goal: Variant, #[opt(default = Mind::AS_WRITTEN)] priority: i32) -> Gd<MindGoal> {
        let Some((stage, agent)) = Mind::living(&this) else { return MindGoal::refused(None) };
        let (term, priority) = (stage.term(&goal), Some(priority).filter(|priority| *priority != Mind::AS_WRITTEN));
        let id = term.clone().and_then(|term| stage.with(|world| world.add_goal(agent, term, priority))?);
        match (id, term) {
            (Some(id), Some(term)) => stage.goal(id, term),
            (_, term) => MindGoal::refused(term),
        }
    }

    /// Drops every goal that matches, whoever gave it.
    #[func(gd_self)]
    fn drop_goals(this: Gd<Mind>, pattern: Variant) {
        let Some((stage, agent)) = Mind::living(&this) else { return };
        stage.term(&pattern).map(|pattern| stage.with(|world| world.drop_goals_matching(agent, pattern)));
    }

    /// The goals from [method add_goal] that have not ended, those that a load has brought included.
    #[func(gd_self)]
    fn get_open_goals(this: Gd<Mind>) -> Array<Gd<MindGoal>> {
        let Some((stage, agent)) = Mind::living(&this) else { return Array::new() };
        stage.with(|world| world.goals(agent)).into_iter().flatten().map(|(id, term)| stage.goal(id, term)).collect()
    }

    /// Says all that it perceives with one sense, until the next call for that sense.
    #[func(gd_self)]
    fn perceive(this: Gd<Mind>, sense: String, percepts: Variant) {
        let (stage, agent) = Mind::living(&this).unzip();
        let stage = stage.or_else(|| this.bind().stage().filter(|_| this.bind().is_parked()));
        let Some((stage, percepts)) =
            stage.and_then(|it| it.facts(&percepts, &this.clone().upcast()).map(|all| (it, all)))
        else {
            return;
        };
        agent.map(|agent| stage.with(|world| world.perceive(agent, &sense, &percepts)));
        this.bind().senses.borrow_mut().insert(sense, percepts);
    }

    /// Lets it sense something once. That fires plans, and leaves no belief.
    #[func(gd_self)]
    fn event(this: Gd<Mind>, event: Variant) {
        let Some((stage, agent)) = Mind::living(&this) else { return };
        stage.fact(&event).map(|event| stage.with(|world| world.event(agent, event)));
    }

    /// Sends it a message from a name that no agent has. Replies come to [signal MindWorld.message_received].
    #[func(gd_self)]
    fn send(
        this: Gd<Mind>,
        content: Variant,
        #[opt(default = "tell")] performative: GString,
        #[opt(default = "player")] sender: GString,
    ) {
        let Some((stage, agent)) = Mind::living(&this) else { return };
        let Some(content) = stage.term(&content) else { return };
        stage.with(|world| {
            let receiver = world.name(agent).unwrap_or_default().into();
            world.send(Message { sender: sender.into(), receiver, performative: performative.into(), content });
        });
    }

    /// Starts afresh from [member mind], [member personality], [member beliefs] and [member goals] as they are now. Its
    /// actions are cancelled, and its goals dropped.
    #[func(gd_self)]
    fn reset(this: Gd<Mind>) {
        this.bind().parking.take();
        let stage = this.bind().stage();
        stage.inspect(|stage| stage.respawn(&this));
    }

    /// Gives the game the character's body, as for a cutscene. Its actions are cancelled at once. Its mind still
    /// perceives, but starts nothing, and its time limits stand still.
    #[func(gd_self)]
    pub fn possess(this: Gd<Mind>) {
        Mind::awake(&this, "possess").inspect(|(stage, agent)| stage.possess(*agent));
    }

    /// Ends [method possess]. The mind goes on where it was.
    #[func]
    fn release(&self) {
        self.stage().zip(self.agent.get()).map(|(stage, agent)| stage.with(|world| world.release(agent)));
    }

    /// Whether the game has its body.
    #[func]
    fn is_possessed(&self) -> bool {
        self.read(World::is_possessed)
    }

    /// Whether [method MindWorld.park] has taken its mind away.
    #[func]
    fn is_parked(&self) -> bool {
        matches!(*self.parking.borrow(), Parking::Parked)
    }

    /// The solutions of a condition among what it believes, each with the values of the variables. The condition is
    /// written as a plan's context, such as `grudge(Who)`, and an atom comes as a String. It changes nothing.
    #[func(gd_self)]
    fn ask(this: Gd<Mind>, condition: String) -> Array<VarDictionary> {
        Mind::awake(&this, "ask").and_then(|(stage, agent)| stage.solve(agent, &condition)).unwrap_or_default()
    }

    /// The level of an emotion now, from 0 to 1. It is 0 until the first tick after a spawn or a load. One with
    /// arguments is named like `anger(bob)`, and is 0 while it is at rest.
    #[func]
    fn emotion(&self, name: String) -> f64 {
        self.shown("emotion", &name, |world, agent| {
            world.emotions(agent).find(|(it, _)| it.name == name).map(|(_, level)| level)
        })
    }

    /// Whether an emotion's threshold holds, such as `hungry` or `grudge(bob)`.
    #[func]
    fn feels(&self, belief: String) -> bool {
        self.shown("threshold", &belief, |world, agent| {
            world.emotions(agent).flat_map(|(it, _)| &it.thresholds).find(|it| it.belief == belief).map(|it| it.holds)
        })
    }

    /// The level of each emotion, by its name. One with arguments is there only while it is not at rest.
    #[func]
    fn get_emotions(&self) -> VarDictionary {
        let mut levels = VarDictionary::new();
        self.read(|world, agent| {
            world.emotions(agent).for_each(|(emotion, level)| levels.set(emotion.name.as_str(), level))
        });
        levels
    }

    /// The actions that are running, oldest first.
    #[func]
    fn get_actions(&self) -> Array<Gd<MindTerm>> {
        self.read(|world, agent| world.actions(agent).cloned().map(MindTerm::wrap).collect())
    }

    /// The action that it expects to start when the running one succeeds, or null. See [member MindWorld.anticipate].
    #[func]
    fn get_next_action(&self) -> Option<Gd<MindTerm>> {
        self.read(|world, agent| world.next_action(agent).cloned().map(MindTerm::wrap))
    }

    /// The character's actions as the text of a `.body` file, for `mindwire check` and stories. It needs no world.
    #[func]
    fn get_body_file(&self) -> GString {
        let character = reported(self.get_character().ok_or("a Mind with no parent has no body"));
        character.map_or(GString::new(), |it| GString::from(&Cast::default().body_of(&it).0.manifest.to_body_file()))
    }

    /// The behavior that it is busy with, or an empty String.
    #[func]
    fn get_behavior(&self) -> GString {
        self.read(|world, agent| world.phase(agent).map_or("", |shown| &shown.behavior).into())
    }

    /// The phase of that behavior, such as `execute`.
    #[func]
    fn get_phase(&self) -> GString {
        self.read(|world, agent| world.phase(agent).map_or("", |shown| &shown.phase).into())
    }

    /// The name by which programs know it.
    #[func]
    fn get_agent(&self) -> GString {
        let named = self.stage().zip(self.get_character()).map(|(stage, node)| stage.names.borrow_mut().name_of(&node));
        named.as_ref().map_or_else(|| self.agent_name.clone(), GString::from)
    }

    /// Its parent.
    #[func]
    fn get_character(&self) -> Option<Gd<Node>> {
        self.base().get_parent()
    }

    /// The world that it thinks in.
    #[func]
    fn get_mind_world(&self) -> Option<Gd<MindWorld>> {
        let joined = self.stage().and_then(|stage| stage.node());
        joined.or_else(|| self.world.clone()).or_else(|| MindWorld::of(self.to_gd().upcast()))
    }

    /// The functions of a GDScript source that await. An export notes them, as it leaves the source out.
    #[func]
    fn awaiting_methods(source: String) -> PackedStringArray {
        awaiting::in_source(&source).iter().map(GString::from).collect()
    }
}
