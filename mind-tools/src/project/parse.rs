//! The grammar of a project file. It is Jason's, but sections may come in any order, and file names are less strict.

use mind_lang::ir::{Diagnostic, Span};

use super::cursor::{Cursor, Word};
use super::java::{Class, Role};
use crate::lines::Parsed;

const SECTIONS: [&str; 7] =
    ["infrastructure", "environment", "executionControl", "agents", "directives", "classpath", "aslSourcePath"];
const PROJECT: &str = "a project is written `MAS name { agents: bob; alice; }`";
const AGENT: &str = "an agent is written `name file.asl [option=value] #3;`, and only its name and the `;` are needed";
const OPTIONS: &str = "options are written `[beliefs=\"a, b(1)\", goals=\"start\"]`";
const CLASS: &str = "a class is written `package.Name` or `package.Name(argument, ...)`";

/// A project as it is written.
#[derive(Default)]
pub(super) struct Outline {
    pub name: Span,
    pub agents: Vec<Agent>,
    pub classes: Vec<Class>,
    pub source_path: Vec<Word>,
}

pub(super) struct Agent {
    pub name: Word,
    pub file: Option<Word>,
    /// Each with its value.
    pub options: Vec<(Word, Word)>,
    pub count: usize,
}

/// It stops at the first error.
pub(super) fn project(file: u32, text: &str) -> Parsed<Outline> {
    let mut parser = Parser { cursor: Cursor::new(file, text), outline: Outline::default() };
    parser.project()?;
    Ok(parser.outline)
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    outline: Outline,
}

impl Parser<'_> {
    fn project(&mut self) -> Parsed<()> {
        if !self.keyword("MAS") {
            return Err(self.cursor.expected("`MAS`", PROJECT));
        }
        self.outline.name = self.word(&['-', '.'], "the project's name", PROJECT)?.span;
        self.cursor.expect('{', PROJECT)?;
        while !self.cursor.eat('}') {
            self.section()?;
        }
        if self.cursor.is_at_end() { Ok(()) } else { Err(self.cursor.expected("nothing after the last `}`", PROJECT)) }
    }

    fn section(&mut self) -> Parsed<()> {
        let known = format!("the sections are `{}:`", SECTIONS.join(":`, `"));
        let name = self.word(&[], "a section or `}`", &known)?;
        if !SECTIONS.contains(&name.text.as_str()) {
            let error = Diagnostic::error(name.span, format!("a project has no section `{:.40}`", name.text));
            return Err(error.hint(known).suggest(&name.text, SECTIONS).into());
        }
        self.cursor.expect(':', &known)?;
        match name.text.as_str() {
            "infrastructure" => self.lone_class(Role::Infrastructure),
            "environment" => self.lone_class(Role::Environment),
            "executionControl" => self.lone_class(Role::Control),
            "agents" => self.entries(Self::agent),
            "directives" => self.entries(Self::directive),
            "classpath" => self.folders().map(drop),
            _ => self.folders().map(|folders| self.outline.source_path.extend(folders)),
        }
    }

    fn entries(&mut self, entry: fn(&mut Self) -> Parsed<()>) -> Parsed<()> {
        loop {
            let mut ahead = self.cursor;
            let is_section = |name: Word| SECTIONS.contains(&name.text.as_str());
            if ahead.sees('}') || ahead.is_at_end() || ahead.word(&[]).is_some_and(is_section) || ahead.sees(':') {
                return Ok(());
            }
            entry(self)?;
        }
    }

    fn agent(&mut self) -> Parsed<()> {
        let name = self.word(&[], "an agent's name", AGENT)?;
        if !name.text.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase()) {
            let error = Diagnostic::error(name.span, "an agent's name must begin with a small letter");
            return Err(error.hint("its file may have any name, as in `bob Bob.asl;`").into());
        }
        if self.cursor.sees('-') {
            return Err(self.cursor.expected("`;`", "a name has only letters, digits and `_`"));
        }
        let mut agent = Agent { name, file: None, options: Vec::new(), count: 1 };
        let mut is_first = true;
        while !self.cursor.eat(';') {
            if self.cursor.eat('[') {
                self.options(&mut agent.options)?;
            } else if self.cursor.eat('#') {
                agent.count = self.count()?;
            } else if let Some((_, role)) = Role::OF_AGENTS.into_iter().find(|(keyword, _)| self.keyword(keyword)) {
                self.class(role)?;
            } else if !self.host()? {
                agent.file = Some(self.file(is_first)?);
            }
            is_first = false;
        }
        self.outline.agents.push(agent);
        Ok(())
    }

    fn file(&mut self, may_come: bool) -> Parsed<Word> {
        let before = self.cursor;
        let file = self.cursor.string()?.or_else(|| self.cursor.word(&['.', '/', '\\', '-', ':']));
        // Jason reads the next line's `alice;` as the file of a `bob` that lacks its `;`.
        let is_file = |file: &Word| !before.is_on_new_line() || file.text.contains(['.', '/', '\\']);
        file.filter(|file| may_come && is_file(file)).ok_or_else(|| before.expected("`;`", AGENT))
    }

    fn options(&mut self, options: &mut Vec<(Word, Word)>) -> Parsed<()> {
        while !self.cursor.eat(']') {
            let name = self.word(&[], "an option's name", OPTIONS)?;
            self.cursor.expect('=', OPTIONS)?;
            let value = self.cursor.string()?.map_or_else(|| self.word(&['.', '+', '-'], "a value", OPTIONS), Ok)?;
            options.push((name, value));
            if !self.cursor.eat(',') && !self.cursor.sees(']') {
                return Err(self.cursor.expected("`,` or `]`", OPTIONS));
            }
        }
        Ok(())
    }

    fn count(&mut self) -> Parsed<usize> {
        let hint = "write a whole number, as in `bob #3;`";
        let count = self.word(&['.', ',', '-'], "a number of agents", hint)?;
        let error = || Diagnostic::error(count.span, format!("`{:.40}` is not a number of agents", count.text));
        count.text.parse().map_err(|_| error().hint(hint).into())
    }

    /// `at "host"` means something only under JADE.
    fn host(&mut self) -> Parsed<bool> {
        let is_there = self.keyword("at");
        if is_there && self.cursor.string()?.is_none() {
            return Err(self.cursor.expected("a host in double quotes", "write `at \"host\"`"));
        }
        Ok(is_there)
    }

    fn directive(&mut self) -> Parsed<()> {
        let hint = "a directive is written `name = package.Class;`";
        self.word(&[], "a directive's name", hint)?;
        self.cursor.expect('=', hint)?;
        self.class(Role::Directive)?;
        self.cursor.expect(';', hint)
    }

    fn folders(&mut self) -> Parsed<Vec<Word>> {
        let (mut folders, hint) = (Vec::new(), "each is written `\"path\";`");
        while let Some(folder) = self.cursor.string()? {
            folders.push(folder);
            self.cursor.expect(';', hint)?;
        }
        if folders.is_empty() { Err(self.cursor.expected("a path in double quotes", hint)) } else { Ok(folders) }
    }

    fn lone_class(&mut self, role: Role) -> Parsed<()> {
        self.class(role)?;
        self.host()?;
        self.cursor.eat(';');
        Ok(())
    }

    /// Its arguments are for Java, so they are only skipped.
    fn class(&mut self, role: Role) -> Parsed<()> {
        let name = self.word(&['.'], "a class", CLASS)?;
        self.outline.classes.push(Class { role, name });
        let mut open = Vec::from_iter(self.cursor.eat('(').then_some(')'));
        while let Some(&closer) = open.last() {
            if self.cursor.eat(closer) {
                open.pop();
            } else if self.cursor.eat('(') {
                open.push(')');
            } else if self.cursor.eat('[') {
                open.push(']');
            } else if !self.cursor.eat(',') && self.cursor.string()?.is_none() {
                self.word(&['.', '+', '-'], &format!("`{closer}`"), CLASS)?;
            }
        }
        Ok(())
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = self.cursor;
        let is_there = ahead.word(&['.', '/']).is_some_and(|word| word.text == keyword);
        if is_there {
            self.cursor = ahead;
        }
        is_there
    }

    fn word(&mut self, further: &[char], wanted: &str, hint: &str) -> Parsed<Word> {
        self.cursor.word(further).ok_or_else(|| self.cursor.expected(wanted, hint))
    }
}
