//! Items to a [`Program`]: reads includes, numbers variables, flattens bodies, links the library and files the plans.

mod behavior;
mod body;
mod draft;
mod effect;
mod emotion;
mod filter;
mod later;
mod link;
mod plan;
mod scope;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::parser::Parser;
use crate::program::{Code, Options, Program};
use crate::source::{Sources, Span, decode};
use crate::syntax::{Item, Node};
use crate::term::{Op, Term};
pub(crate) use draft::{Draft, draft};
pub use later::Later;
use scope::Scope;

/// Gives a file's bytes, or says why it cannot.
type Read<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

/// Includes that include each other twice over would otherwise double the work at every level.
const MAX_INCLUDES: usize = 1000;

/// Compiles the program in `path`. `read` gives that file and its includes, whose paths are joined to the
/// includer's folder.
///
/// # Errors
/// Every error of the program, each with its place.
pub fn compile(path: &str, read: &dyn Fn(&str) -> Result<Vec<u8>, String>) -> Result<Program, Diagnostics> {
    compile_with(path, read, &[])
}

/// Like [`compile`], for a program that may also call these internal actions, which its host registers.
///
/// # Errors
/// Every error of the program, each with its place.
pub fn compile_with(
    path: &str,
    read: &dyn Fn(&str) -> Result<Vec<u8>, String>,
    internal_actions: &[&str],
) -> Result<Program, Diagnostics> {
    compile_within(path, read, internal_actions, None)
}

/// Like [`compile_with`], with a lower limit than the parser's own on how deep the text may nest.
pub fn compile_within(
    path: &str,
    read: Read,
    internal_actions: &[&str],
    max_nesting: Option<usize>,
) -> Result<Program, Diagnostics> {
    Compiler { max_nesting, ..Compiler::new(internal_actions, Options::default()) }.program(path, read)
}

/// Like [`compile`], with options that also hold for the files which the program loads while running.
pub fn compile_under(path: &str, read: Read, options: Options) -> Result<Program, Diagnostics> {
    Compiler::new(&[], options).program(path, read)
}

/// Compiles a plan that a running agent made, as a program whose first plan it is.
pub fn compile_plan(plan: &Term) -> Result<Program, String> {
    let mut compiler = Compiler::default();
    let text = format!("{}.", plan.to_code());
    let end = text.len() as u32;
    let file = compiler.code.sources.add("(a plan added while running)", text);
    compiler.plan(&Node::from_term(plan, Span { file, start: 0, end }), None, Scope::default());
    compiler.finish().map_err(|diagnostics| diagnostics.list[0].message.clone())
}

/// Reads one plan as it stands in a file. Its last `.` may be left out.
pub fn parse_plan(text: &str) -> Result<Term, String> {
    let text = text.trim();
    let (items, errors) =
        Parser::new(0, &format!("{text}{}", if text.ends_with(['.', '}']) { "" } else { " ." }), None).file();
    match &items[..] {
        [Item::Plan(plan)] if errors.is_empty() => Ok(Scope::default().term(plan)),
        _ => parse_term(text).or_else(|_| parse_term(&format!("{{ {text} }}"))).map_err(|_| {
            errors.into_iter().next().map_or_else(|| "this is not one plan".to_owned(), |error| error.message)
        }),
    }
}

/// Reads one term from source text.
///
/// # Errors
/// What is wrong with the text.
pub fn parse_term(text: &str) -> Result<Term, Diagnostics> {
    parse_open_term(text).map(|(term, _)| term)
}

/// Like [`parse_term`], with the names of the term's variables.
pub fn parse_open_term(text: &str) -> Result<(Term, Vec<String>), Diagnostics> {
    let mut scope = Scope::default();
    match Parser::new(0, text, None).lone_term().and_then(with_known_functions) {
        Ok(node) => Ok((scope.term(&node), scope.into_names())),
        Err(error) => {
            let mut sources = Sources::default();
            sources.add("term", text.to_owned());
            Err(Diagnostics { list: vec![*error], sources })
        }
    }
}

/// A term on its own has no functions but the standard ones.
fn with_known_functions(term: Node) -> Result<Node, Box<Diagnostic>> {
    let sums = term.descendants().filter(|node| node.is_numeric() && !matches!(node.op(), Some(Op::Function(_))));
    let unknown = sums.flat_map(Node::numeric_operands).find(|operand| operand.op() == Some(Op::Custom));
    let error = unknown.map(|call| Diagnostic::error(call.span, format!("there is no function `{}`", call.name())));
    error.map_or(Ok(term), |error| Err(error.into()))
}

#[derive(Default)]
struct Compiler<'a> {
    code: Code,
    errors: Vec<Diagnostic>,
    /// The host's internal actions. `None` while running, when an unknown one is found out by calling it.
    custom: Option<&'a [&'a str]>,
    includes: usize,
    max_nesting: Option<usize>,
    /// Added to a file's number to mark its local namespaces.
    locals_mark: u32,
    in_library: bool,
    /// Each `.feel` of a literal emotion, checked once all emotions are known.
    felt: Vec<Node>,
    /// For a [`Draft`]: each item, and how many files had been read before it.
    written: Option<Vec<(Item, u32)>>,
}

impl<'a> Compiler<'a> {
    fn new(internal_actions: &'a [&'a str], options: Options) -> Compiler<'a> {
        Compiler { code: Code { options, ..Code::default() }, custom: Some(internal_actions), ..Compiler::default() }
    }

    fn program(mut self, path: &str, read: Read) -> Result<Program, Diagnostics> {
        self.main_file(path, read);
        self.read_ahead(read);
        self.link_library();
        self.finish()
    }

    fn main_file(&mut self, path: &str, read: Read) {
        match read(path).and_then(|bytes| decode(&bytes)) {
            Ok(text) => self.file(path, text, None, &mut Vec::new(), read),
            Err(why) => {
                let message = format!("cannot read {path}: {why}");
                self.errors.push(Diagnostic::unplaced(message));
            }
        }
    }

    fn file(&mut self, path: &str, text: String, namespace: Option<String>, open: &mut Vec<String>, read: Read) {
        let file = self.code.sources.add(path, text);
        let mut parser = Parser::new(file, self.code.sources.text(file), namespace);
        parser.locals_mark += self.locals_mark;
        parser.max_nesting = parser.max_nesting.min(self.max_nesting.unwrap_or(usize::MAX));
        let (items, errors) = parser.file();
        self.errors.extend(errors);
        open.push(join("", path));
        for item in items {
            if let Some(written) = &mut self.written {
                written.push((item.clone(), self.code.sources.count()));
            }
            match item {
                Item::Include { path, namespace, span } => self.include(&path, namespace, span, open, read),
                item => self.item(&item),
            }
        }
        open.pop();
    }

    fn include(&mut self, written: &str, namespace: Option<String>, span: Span, open: &mut Vec<String>, read: Read) {
        // The templates that JaCaMo puts in every new agent serve its Java side alone.
        if written.starts_with("$jacamo") || written.starts_with("$moise") {
            return;
        }
        let beside = [open.last(), open.first()].map(|file| file.map_or("", String::as_str));
        let found = later::find(written, &self.code.options.folders, beside, read);
        self.includes += 1;
        let error = match found.map(|(path, bytes)| (path, decode(&bytes))) {
            Ok((_, Err(why))) => Diagnostic::error(span, format!("cannot include {written}: {why}")),
            Err(why) => Diagnostic::error(span, format!("cannot include {written}: {why}")).hint(
                if self.code.options.folders.is_empty() {
                    "the path is relative to the file that includes it"
                } else {
                    "the path is relative to the project, a folder of its `aslSourcePath`, or the file that includes it"
                },
            ),
            Ok((path, _)) if open.contains(&path) => Diagnostic::error(span, format!("{path} includes itself"))
                .hint(format!("break the cycle {} -> {path}", open.join(" -> "))),
            Ok(_) if self.includes > MAX_INCLUDES || open.len() > 64 => Diagnostic::error(
                span,
                format!("there are more than {MAX_INCLUDES} includes, or they nest more than 64 deep"),
            )
            .hint("include each file once"),
            Ok((path, Ok(text))) => return self.file(&path, text, namespace, open, read),
        };
        self.errors.push(error);
    }

    fn item(&mut self, item: &Item) {
        let mut scope = Scope::default();
        match item {
            Item::Belief(head, body) => {
                let mut term = self.term(&mut scope, head);
                if let Some(body) = body {
                    term = Term::operation(Op::Rule, vec![term, self.condition(&mut scope, body).term]);
                }
                self.code.beliefs.push((term, body.as_ref().map_or(head.span, |body| head.span.to(body.span))));
            }
            Item::Goal(goal) => {
                if goal.op() != Some(Op::Plain) {
                    self.errors.push(
                        Diagnostic::error(goal.span, "this cannot be a goal").hint("a goal begins with a small letter"),
                    );
                }
                let term = self.term(&mut scope, goal);
                self.code.goals.push((term, goal.span));
            }
            Item::Plan(plan) => self.plan(plan, None, scope),
            Item::Behavior(behavior) => self.behavior(behavior),
            Item::Emotion(emotion) => self.emotion(emotion),
            Item::Effect(effect) => self.effect(effect),
            Item::Remember(pattern, time) => self.code.fading.push((scope.term(pattern), *time)),
            Item::Include { .. } => {}
        }
    }

    fn finish(mut self) -> Result<Program, Diagnostics> {
        self.check_felt();
        if !self.errors.is_empty() {
            self.errors.sort_by_key(|error| error.span);
            self.errors.dedup();
            return Err(Diagnostics { list: self.errors, sources: self.code.sources });
        }
        link::index(&mut self.code);
        link::find_behaviors_below(&mut self.code);
        Ok(Program { code: self.code })
    }
}

/// `path` as seen from the folder of `includer`, without `.` and `..`, so that a cycle is noticed.
fn join(includer: &str, path: &str) -> String {
    let folder = includer.rfind(['/', '\\']).filter(|_| !is_absolute(path)).map_or("", |slash| &includer[..=slash]);
    let whole = format!("{folder}{path}");
    let mut parts: Vec<&str> = Vec::new();
    for part in whole.split(['/', '\\']).filter(|part| *part != ".") {
        match parts.last() {
            Some(last) if part == ".." && !matches!(*last, ".." | "") && !last.ends_with(':') => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// On any system: from the root, a drive (`C:\`), a share, or a game engine's root (`res://`).
fn is_absolute(path: &str) -> bool {
    let after_drive =
        path.split_once(':').filter(|(drive, _)| drive.chars().all(|letter| letter.is_ascii_alphabetic()));
    after_drive.map_or(path, |(_, rest)| rest).starts_with(['/', '\\'])
}

#[cfg(test)]
#[test]
fn an_include_is_relative_to_its_file_unless_it_is_absolute() {
    for (includer, path, joined) in [
        (r"C:\game\minds\dog.asl", r"..\lib\tricks.asl", "C:/game/lib/tricks.asl"),
        (r"minds\dog.asl", r"D:\lib\tricks.asl", "D:/lib/tricks.asl"),
        ("minds/dog.asl", "c:/../tricks.asl", "c:/../tricks.asl"),
        ("minds/dog.asl", r"\\share\tricks.asl", "//share/tricks.asl"),
        ("res://minds/dog.asl", "../tricks.asl", "res://tricks.asl"),
        ("res://minds/dog.asl", "res://lib/tricks.asl", "res://lib/tricks.asl"),
        ("minds/dog.asl", "/lib/tricks.asl", "/lib/tricks.asl"),
        ("minds/dog.asl", "a:b.asl", "minds/a:b.asl"),
    ] {
        assert_eq!(join(includer, path), joined);
    }
}
