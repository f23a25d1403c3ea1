//! Reads a domain and a problem.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use lexpr::Value;

use super::forms::{field, is, items, members, parts, subtasks, typed, word};
use super::model::{Action, Arg, Atom, Literal, Method, Model, Predicate, Task};

/// What each `?name` stands for, innermost last.
type Scope<'v> = Vec<(&'v str, Arg)>;

#[derive(Default)]
struct Names(HashMap<String, usize>);

impl Names {
    /// Gives a name this number, unless it has one.
    fn declare(&mut self, name: &str, number: usize) -> usize {
        *self.0.entry(name.to_ascii_lowercase()).or_insert(number)
    }

    fn get(&self, name: &str) -> Result<usize> {
        let number = self.0.get(name).or_else(|| self.0.get(&name.to_ascii_lowercase()));
        number.copied().with_context(|| format!("`{name}` is not declared"))
    }
}

#[derive(Default)]
struct Reader {
    model: Model,
    objects: Names,
    types: Names,
    predicates: Names,
    tasks: Names,
}

pub fn read(domain: &str, problem: &str) -> Result<Model> {
    let files = [lexpr::from_str(domain).context("the domain")?, lexpr::from_str(problem).context("the problem")?];
    let mut all = Vec::new();
    for file in &files {
        all.extend(items(file)?.into_iter().skip(1).map(items).collect::<Result<Vec<_>>>()?);
    }
    let (mut reader, joined) = (Reader::default(), |keyword| parts(&all, keyword).concat());
    reader.predicate("=", 2);
    reader.objects(&joined(":types"), &[typed(&joined(":constants"))?, typed(&joined(":objects"))?].concat())?;
    for predicate in joined(":predicates") {
        let [name, parameters @ ..] = &items(predicate)?[..] else { bail!("a predicate has no name") };
        reader.predicate(word(name)?, typed(parameters)?.len());
    }
    for fact in joined(":init") {
        let Atom { name, args } = reader.fact(fact, &Scope::new())?;
        let objects = args.into_iter().filter_map(|arg| if let Arg::Object(it) = arg { Some(it) } else { None });
        reader.model.predicates[name].facts.push(objects.collect());
    }
    parts(&all, ":task").iter().try_for_each(|task| reader.task(task, false))?;
    parts(&all, ":action").iter().try_for_each(|action| reader.task(action, true))?;
    for method in parts(&all, ":method") {
        let name = word(method.first().context("a method has no name")?)?;
        let method = reader.method(name, &method, None).with_context(|| format!("the method `{name}`"))?;
        reader.model.methods.push(method);
    }
    reader.root(&joined(":htn"), &joined(":goal"))?;
    Ok(reader.model)
}

impl Reader {
    fn predicate(&mut self, name: &str, arity: usize) {
        self.predicates.declare(name, self.model.predicates.len());
        self.model.predicates.push(Predicate { arity, ..Predicate::default() });
    }

    fn kind(&mut self, name: &str) -> usize {
        let number = self.types.declare(name, self.model.predicates.len());
        if number == self.model.predicates.len() {
            self.model.predicates.push(Predicate { arity: 1, is_type: true, facts: Vec::new() });
        }
        number
    }

    fn objects(&mut self, types: &[&Value], objects: &[(&str, &str)]) -> Result<()> {
        let any = self.kind("object");
        let parents: Vec<_> = typed(types)?.iter().map(|(own, parent)| (self.kind(own), self.kind(parent))).collect();
        for (name, kind) in objects {
            let number = self.objects.declare(name, self.model.objects.len());
            let is_new = number == self.model.objects.len();
            self.model.objects.extend(is_new.then(|| (*name).to_owned()));
            let mut kinds = vec![any, self.types.get(kind)?];
            while let Some(kind) = kinds.pop() {
                let facts = &mut self.model.predicates[kind].facts;
                if !facts.iter().rev().take(if is_new { 1 } else { usize::MAX }).any(|fact| *fact == [number]) {
                    facts.push(vec![number]);
                    kinds.extend(parents.iter().filter(|(own, _)| *own == kind).map(|(_, parent)| parent));
                }
            }
        }
        Ok(())
    }

    fn parameters<'v>(&self, form: &[&'v Value]) -> Result<(Scope<'v>, Vec<usize>)> {
        let parameters = typed(&items(field(form, &[":parameters"]))?)?.into_iter().enumerate();
        parameters.map(|(at, (name, kind))| Ok(((name, Arg::Variable(at)), self.types.get(kind)?))).collect()
    }

    fn task(&mut self, form: &[&Value], is_action: bool) -> Result<()> {
        let name = word(form.first().context("a task has no name")?)?;
        let (scope, types) = self.parameters(form)?;
        let literals = |key| self.literals(field(form, &[key]), &scope).with_context(|| format!("the action `{name}`"));
        let action = Action { precondition: literals(":precondition")?, effects: literals(":effect")? };
        self.tasks.declare(name, self.model.tasks.len());
        self.model.tasks.push(Task { name: name.to_owned(), types, action: is_action.then_some(action) });
        Ok(())
    }

    fn method(&self, name: &str, form: &[&Value], task: Option<Atom>) -> Result<Method> {
        let (scope, types) = self.parameters(form)?;
        let call = |call| self.atom(call, &scope, &self.tasks, |task| self.model.tasks[task].types.len());
        let conditions = [":precondition", ":constraints"].map(|key| self.literals(field(form, &[key]), &scope));
        Ok(Method {
            name: name.to_owned(),
            types,
            task: task.map_or_else(|| call(field(form, &[":task"])), Ok)?,
            precondition: conditions.into_iter().collect::<Result<Vec<_>>>()?.concat(),
            subtasks: subtasks(form)?.into_iter().map(call).collect::<Result<_>>()?,
        })
    }

    fn root(&mut self, network: &[&Value], goal: &[&Value]) -> Result<()> {
        let precondition = self.literals(goal.first().unwrap_or(&&Value::Null), &Scope::new()).context("the goal")?;
        for action in [Some(Action { precondition, effects: Vec::new() }), None] {
            self.model.tasks.push(Task { name: String::new(), types: Vec::new(), action });
        }
        let [root, finish] = [self.model.root(), self.model.finish()].map(|name| Atom { name, args: Vec::new() });
        let mut method = self.method("", network, Some(root)).context("the problem's tasks")?;
        method.subtasks.push(finish);
        self.model.methods.push(method);
        Ok(())
    }

    /// A conjunction. A `forall` is one too, over the objects.
    fn literals<'v>(&self, formula: &'v Value, scope: &Scope<'v>) -> Result<Vec<Literal>> {
        let mut literals = Vec::new();
        for member in members(formula)? {
            match items(member)?[..] {
                [] => {}
                [and, ..] if is(and, "and") => literals.extend(self.literals(member, scope)?),
                [not, atom] if is(not, "not") => literals.push(Literal { holds: false, atom: self.fact(atom, scope)? }),
                [forall, variables, body] if is(forall, "forall") => {
                    for scope in self.instances(variables, scope)? {
                        literals.extend(self.literals(body, &scope)?);
                    }
                }
                _ => literals.push(Literal { holds: true, atom: self.fact(member, scope)? }),
            }
        }
        Ok(literals)
    }

    /// A scope with each choice of objects for more variables.
    fn instances<'v>(&self, variables: &'v Value, scope: &Scope<'v>) -> Result<Vec<Scope<'v>>> {
        typed(&items(variables)?)?.into_iter().try_fold(vec![scope.clone()], |scopes, (name, kind)| {
            let objects = &self.model.predicates[self.types.get(kind)?].facts;
            let with = |scope: &Scope<'v>, object| [&scope[..], &[(name, Arg::Object(object))]].concat();
            Ok(scopes.iter().flat_map(|scope| objects.iter().map(move |fact| with(scope, fact[0]))).collect())
        })
    }

    fn fact(&self, form: &Value, scope: &Scope) -> Result<Atom> {
        self.atom(form, scope, &self.predicates, |predicate| self.model.predicates[predicate].arity)
    }

    fn atom(&self, form: &Value, scope: &Scope, names: &Names, arity: impl Fn(usize) -> usize) -> Result<Atom> {
        let [name, args @ ..] = &items(form)?[..] else { bail!("`()` has no name") };
        let name = names.get(word(name)?)?;
        ensure!(args.len() == arity(name), "`{form}` does not have the arity {}", arity(name));
        let arg = |arg: &&Value| match scope.iter().rfind(|(name, _)| is(arg, name)) {
            Some((_, meaning)) => Ok(*meaning),
            None => self.objects.get(word(arg)?).map(Arg::Object),
        };
        Ok(Atom { name, args: args.iter().map(arg).collect::<Result<_>>()? })
    }
}
