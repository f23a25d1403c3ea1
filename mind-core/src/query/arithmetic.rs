//! Arithmetic and functions, with `libm` so that every machine gets the same bits.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Function, Op, Structure};
use rand::RngExt;
use smallvec::SmallVec;

use super::builtins::lists;
use super::{Asker, Query};
use crate::beliefs::POLLED;
use crate::fault::{Blame, Failure, Fallible, list, number, wrong};

impl<A: Asker> Query<'_, A> {
    /// The value of an arithmetic term, or `None` while a variable in it is unbound.
    pub(super) fn calculate(&mut self, s: &Structure, base: u32, depth: u16) -> Fallible<Option<f64>> {
        let op = s.op();
        if let Op::Function(function) = op {
            return self.function(function, s.args(), base, depth);
        }
        if op == Op::Defined {
            return self.defined(s, base, depth).map(Some);
        }
        let Some(first) = s.args().first() else { return Ok(None) };
        let Some(x) = self.operand(first, base, depth)? else { return Ok(None) };
        let Some(second) = s.args().get(1) else { return Ok(Some(-x)) };
        let Some(y) = self.operand(second, base, depth)? else { return Ok(None) };
        operate(op, x, y).map(Some).ok_or_else(|| Failure::new(Blame::Mistake, "arithmetic", "`div` by zero"))
    }

    #[inline]
    fn operand(&mut self, term: &Term, base: u32, depth: u16) -> Fallible<Option<f64>> {
        if let Term::Number(value) = self.direct(term, base) {
            return Ok(Some(*value));
        }
        match self.walk(term, base, true, depth)? {
            Term::Number(value) => Ok(Some(value)),
            Term::Var(_) => Ok(None),
            open if open.op().is_some_and(Op::is_arithmetic) => Ok(None),
            other => Err(wrong("a number in this arithmetic", &other)),
        }
    }

    /// The next number of this agent's stream, from 0 up to 1.
    pub fn random(&mut self) -> f64 {
        self.read(POLLED);
        self.out.unrepeatable = true;
        self.out
            .store
            .as_mut()
            .and_then(|store| store.seeded.as_mut())
            .map_or_else(|| self.out.random.0.random(), |seeded| seeded.fraction())
    }

    /// The value of a function that a rule or an internal action defines.
    fn defined(&mut self, s: &Structure, base: u32, depth: u16) -> Fallible<f64> {
        let mut args: Vec<Term> =
            s.args().iter().map(|arg| self.walk(arg, base, true, depth)).collect::<Fallible<_>>()?;
        self.trial(|query| {
            let value = Term::Var(query.allocate(1));
            args.push(value.clone());
            let custom = if s.name().as_str().contains('.') { Op::Custom } else { Op::Plain };
            let op = Builtin::named(s.name().as_str()).map_or(custom, Op::Call);
            let goal = Term::Struct(Structure::new(op, s.name().clone(), &mut args, Term::Nil));
            if !query.first(&goal, 0)? {
                let message = format!("the function's rule has no solution for {}", goal.standalone().brief());
                return Err(Failure::new(Blame::Mistake, "arithmetic", message));
            }
            number(&query.resolve(&value, 0)?)
        })
    }

    fn function(&mut self, function: Function, args: &[Term], base: u32, depth: u16) -> Fallible<Option<f64>> {
        if !function.arity().contains(&args.len()) {
            return Err(wrong(&format!("`{}{}`", function.name(), function.usage()), &Term::list(args.to_vec())));
        }
        if function == Function::Count {
            return self.count(&args[0], base).map(Some);
        }
        let args: SmallVec<[Term; 2]> =
            args.iter().map(|arg| self.walk(arg, base, true, depth)).collect::<Fallible<_>>()?;
        if args.iter().any(|arg| !(arg.is_settled() || function == Function::Length && arg.is_list())) {
            return Ok(None);
        }
        let x = || number(&args[0]);
        Ok(Some(match function {
            Function::Abs => x()?.abs(),
            Function::Sqrt => x()?.sqrt(),
            Function::Round => (x()? + 0.5).floor(),
            Function::Floor => x()?.floor(),
            Function::Ceil => x()?.ceil(),
            Function::Log => libm::log(x()?),
            Function::Exp => libm::exp(x()?),
            Function::Clamp => x()?.max(number(&args[1])?).min(number(&args[2])?),
            Function::Lerp => x()? + (number(&args[1])? - x()?) * number(&args[2])?,
            Function::Sin => libm::sin(x()?),
            Function::Cos => libm::cos(x()?),
            Function::Tan => libm::tan(x()?),
            Function::Asin => libm::asin(x()?),
            Function::Acos => libm::acos(x()?),
            Function::Atan => libm::atan(x()?),
            Function::Pi => std::f64::consts::PI,
            Function::E => std::f64::consts::E,
            Function::Random => self.random() * args.first().map_or(Ok(1.0), number)?,
            Function::Time => {
                self.read_moment();
                self.out.now as f64
            }
            Function::Length | Function::Count => lists::length(self, &args[0])?
                .ok_or_else(|| wrong("a list, a string or a collection", &args[0]))?
                as f64,
            Function::Min if args.len() == 2 => x()?.min(number(&args[1])?),
            Function::Max if args.len() == 2 => x()?.max(number(&args[1])?),
            Function::Min
            | Function::Max
            | Function::Sum
            | Function::Average
            | Function::Mean
            | Function::Median
            | Function::StdDev => {
                let values: Vec<f64> = list(&args[0])?.items().filter_map(Term::as_number).collect();
                self.spend(values.len())?;
                statistic(function, values).ok_or_else(|| wrong("a list with numbers in it", &args[0]))?
            }
        }))
    }
}

/// `None` for `div` by zero.
#[inline]
pub(super) fn operate(op: Op, x: f64, y: f64) -> Option<f64> {
    Some(match op {
        Op::Add => x + y,
        Op::Subtract => x - y,
        Op::Multiply => x * y,
        Op::Divide => x / y,
        Op::Mod => remainder(x, y),
        Op::Power => libm::pow(x, y),
        _ if y.trunc() == 0.0 => return None,
        _ => (x.trunc() / y.trunc()).trunc() + 0.0,
    })
}

/// The same as `x % y`, which is slow, and whole numbers are the usual case.
#[inline]
fn remainder(x: f64, y: f64) -> f64 {
    let (a, b) = (x as i64, y as i64);
    if a as f64 == x && b as f64 == y && (0..1 << 53).contains(&a) && (1..1 << 53).contains(&b) {
        (a % b) as f64
    } else {
        x % y
    }
}

fn statistic(function: Function, mut values: Vec<f64>) -> Option<f64> {
    let count = values.len() as f64;
    let sum = values.iter().fold(0.0, |sum, value| sum + value);
    match function {
        Function::Sum => Some(sum),
        Function::Min => values.into_iter().reduce(f64::min),
        Function::Max => values.into_iter().reduce(f64::max),
        Function::Median => {
            values.sort_by(f64::total_cmp);
            Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
        }
        Function::StdDev => {
            let squares: f64 = values.iter().map(|value| (value - sum / count) * (value - sum / count)).sum();
            Some((squares / (count - 1.0)).sqrt())
        }
        _ => Some(sum / count),
    }
}
