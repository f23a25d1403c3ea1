//! The shapes that HDDL gives to s-expressions.

use anyhow::{Context, Result, ensure};
use lexpr::Value;

pub fn items(list: &Value) -> Result<Vec<&Value>> {
    Ok(list.list_iter().with_context(|| format!("`{list}` is not a list"))?.collect())
}

pub fn word(value: &Value) -> Result<&str> {
    value.as_symbol().with_context(|| format!("`{value}` is not a name"))
}

/// HDDL ignores case.
pub fn is(value: &Value, word: &str) -> bool {
    value.as_symbol().is_some_and(|own| own.eq_ignore_ascii_case(word))
}

/// The rest of each of a definition's parts that begins with this word.
pub fn parts<'v>(definition: &[Vec<&'v Value>], first: &str) -> Vec<Vec<&'v Value>> {
    let fitting = definition.iter().filter(|part| part.first().is_some_and(|own| is(own, first)));
    fitting.map(|part| part[1..].to_vec()).collect()
}

/// What follows any of these keywords, or else an empty list.
pub fn field<'v>(items: &[&'v Value], keywords: &[&str]) -> &'v Value {
    let pair = items.windows(2).find(|pair| keywords.iter().any(|keyword| is(pair[0], keyword)));
    pair.map_or(&Value::Null, |pair| pair[1])
}

/// The members of `(and ...)`, or the one thing that stands in its place.
pub fn members(value: &Value) -> Result<Vec<&Value>> {
    Ok(match &items(value)?[..] {
        [] => Vec::new(),
        [and, members @ ..] if is(and, "and") => members.to_vec(),
        _ => vec![value],
    })
}

/// Each name of `a b - t c` with its type.
pub fn typed<'v>(items: &[&'v Value]) -> Result<Vec<(&'v str, &'v str)>> {
    let (mut names, mut untyped, mut items) = (Vec::<(&str, &str)>::new(), 0, items.iter());
    while let Some(item) = items.next() {
        if is(item, "-") {
            let kind = word(items.next().context("no type follows a `-`")?)?;
            names[untyped..].iter_mut().for_each(|(_, own)| *own = kind);
            untyped = names.len();
        } else {
            names.push((word(item)?, "object"));
        }
    }
    Ok(names)
}

/// The subtasks of a method or a problem, in the one order that it allows.
pub fn subtasks<'v>(network: &[&'v Value]) -> Result<Vec<&'v Value>> {
    let labelled = |subtask: &'v Value| match items(subtask)?[..] {
        [label, task] if task.is_cons() => Ok((word(label)?, task)),
        _ => Ok(("", subtask)),
    };
    let listed = |keywords| members(field(network, keywords))?.into_iter().map(labelled).collect::<Result<Vec<_>>>();
    let (mut ordered, mut left) =
        (listed(&[":ordered-subtasks", ":ordered-tasks"])?, listed(&[":subtasks", ":tasks"])?);
    let pairs = members(field(network, &[":ordering", ":order"]))?.into_iter().map(|pair| match items(pair)?[..] {
        [less, first, second] | [first, less, second] if is(less, "<") => Ok((first, second)),
        _ => anyhow::bail!("`{pair}` is not an ordering"),
    });
    let pairs = pairs.collect::<Result<Vec<_>>>()?;
    while !left.is_empty() {
        let is_left = |label: &Value| left.iter().any(|(own, _)| is(label, own));
        let waits = |label| pairs.iter().any(|(first, second)| is(second, label) && is_left(first));
        let ready: Vec<usize> = (0..left.len()).filter(|at| !waits(left[*at].0)).collect();
        ensure!(ready.len() == 1, "the subtasks around `{}` are not totally ordered", left[0].1);
        ordered.push(left.remove(ready[0]));
    }
    Ok(ordered.into_iter().map(|(_, task)| task).collect())
}
