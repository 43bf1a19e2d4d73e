//! Writes a model as Rado source, one statement to a line, and names its parts.

use crate::model::{
    Binary, Constraint, Domain, Effect, Ends, Expr, ItemKind, Logic, Op, Pairing, Pick, Shuffle, StepKind,
    TOP,
};

/// What a line of the source holds, for the lines that replies point at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line {
    Item(usize),
    Constraint(usize),
    Goal,
    Other,
}

#[derive(Default)]
pub struct Source {
    pub text: String,
    lines: Vec<Line>,
}

impl Source {
    pub fn new(logic: &Logic) -> Self {
        let mut source = Self::default();
        source.values(logic);
        source.items(logic);
        source.contents(logic, TOP, "");
        source.statements(logic);
        if source.text.contains("Mode") {
            source.add(Line::Other, "enum Mode { M0, M1, M2 }".into());
        }
        source
    }

    /// Lines count from 1.
    pub fn line(&self, number: u64) -> Option<Line> {
        self.lines.get((number as usize).checked_sub(1)?).copied()
    }

    fn add(&mut self, line: Line, text: String) {
        self.lines.push(line);
        self.text += &text;
        self.text.push('\n');
    }

    fn values(&mut self, logic: &Logic) {
        for (id, setting) in logic.settings.iter() {
            let head = format!("{}: {}", logic.setting_name(id), logic.domain(&setting.domain));
            let default = logic.expr(&literal(&setting.domain, setting.domain.bounds().0));
            let text = if setting.is_trick {
                format!("trick {head}")
            } else {
                format!("setting {head} = {default}")
            };
            self.add(Line::Other, text);
        }
        for (id, domain) in logic.randoms.iter() {
            self.add(Line::Other, format!("random {}: {}", random_name(id), logic.domain(domain)));
        }
        for (id, variable) in logic.variables.iter() {
            let (domain, initial) = (logic.domain(&variable.domain), logic.expr(&variable.initial));
            self.add(Line::Other, format!("state v{id}: {domain} = {initial}"));
        }
        for (id, resource) in logic.resources.iter() {
            let (floor, capacity) =
                (logic.operand(&resource.floor, SUM), logic.operand(&resource.capacity, SUM));
            let initial =
                resource.initial.as_ref().map(|e| format!(" = {}", logic.expr(e))).unwrap_or_default();
            self.add(Line::Other, format!("resource {}: {floor} to {capacity}{initial}", resource_name(id)));
        }
        for (id, body) in logic.rules.iter() {
            self.add(Line::Other, format!("rule can{id} = {}", logic.expr(body)));
        }
    }

    fn items(&mut self, logic: &Logic) {
        for (id, item) in logic.items.iter() {
            let name = logic.item_path(id);
            let rest = format!("{name}{}{}", times(item.copies), logic.block(&item.gives, &item.effects));
            match item.kind {
                ItemKind::Plain => self.add(Line::Item(id), format!("item {rest}")),
                ItemKind::Consumable => self.add(Line::Item(id), format!("consumable {rest}")),
                ItemKind::Filler => self.add(Line::Item(id), format!("filler {name}")),
                ItemKind::Event(_) => {}
            }
            if item.starting > 0 {
                self.add(Line::Other, format!("start with {name}{}", times(item.starting)));
            }
        }
    }

    fn contents(&mut self, logic: &Logic, scope: usize, indent: &str) {
        let on_enter = &logic.places[scope].on_enter;
        if !on_enter.is_empty() {
            self.add(Line::Other, format!("{indent}on enter{}", logic.block(&[], on_enter)));
        }
        for (id, place) in logic.places.iter().filter(|(_, place)| place.parent == Some(scope)) {
            let keyword = if place.is_node { "node" } else { "region" };
            let needs = logic.clause("needs", &place.needs);
            self.add(Line::Other, format!("{indent}{keyword} {}{needs} {{", logic.place_name(id)));
            self.contents(logic, id, &format!("{indent}  "));
            self.add(Line::Other, format!("{indent}}}"));
        }
        for id in logic.steps.ids_where(|step| step.scope == scope) {
            self.add(Line::Other, format!("{indent}{}", logic.step(id)));
        }
    }

    fn statements(&mut self, logic: &Logic) {
        for id in logic.places.ids_where(|place| place.detached) {
            self.add(Line::Other, format!("detach {}", logic.place_path(id)));
        }
        for (id, shuffle) in logic.shuffles.iter() {
            self.add(Line::Other, logic.shuffle(id, shuffle));
        }
        for (id, step) in logic.steps.iter() {
            if let StepKind::Location { fixed: Some(item) } = step.kind {
                self.add(Line::Other, format!("place {} at {}", logic.item_path(item), logic.step_path(id)));
            }
        }
        if logic.start != TOP {
            self.add(Line::Other, format!("start at {}", logic.place_path(logic.start)));
        }
        self.add(Line::Goal, format!("goal {}", logic.expr(&logic.goal)));
        for (id, constraint) in logic.constraints.iter() {
            self.add(Line::Constraint(id), logic.constraint(constraint));
        }
    }
}

pub fn random_name(id: usize) -> String {
    format!("r{id}")
}

pub fn resource_name(id: usize) -> String {
    format!("Fuel{id}")
}

pub fn shuffle_name(id: usize) -> String {
    format!("S{id}")
}

/// A value of a domain other than a list of items.
pub fn literal(domain: &Domain, value: i64) -> Expr {
    match domain {
        Domain::Bool => Op::Truth(value != 0).leaf(),
        Domain::Mode => Op::Mode(value).leaf(),
        Domain::Range(..) | Domain::Items(_) => Op::Number(value).leaf(),
    }
}

fn times(copies: i64) -> String {
    if copies == 1 { String::new() } else { format!(" * {copies}") }
}

fn commas(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

fn arrow(two_way: bool) -> &'static str {
    if two_way { "<->" } else { "->" }
}

// How tightly each form binds. Only the parentheses that these call for are written.
const IF: u8 = 0;
const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SUM: u8 = 5;
const PRODUCT: u8 = 6;
const MINUS: u8 = 7;
const ATOM: u8 = 8;

impl Logic {
    pub fn setting_name(&self, id: usize) -> String {
        format!("{}{id}", if self.settings[id].is_trick { "t" } else { "s" })
    }

    fn place_name(&self, id: usize) -> String {
        format!("{}{id}", if self.places[id].is_node { "N" } else { "R" })
    }

    fn step_name(&self, id: usize) -> String {
        match self.steps[id].kind {
            StepKind::Location { .. } => format!("L{id}"),
            StepKind::Event { .. } => format!("E{id}"),
            StepKind::Lock { .. } => format!("Door{id}"),
            _ => format!("Do{id}"),
        }
    }

    fn inside(&self, scope: usize, name: String) -> String {
        if scope == TOP { name } else { format!("{}.{name}", self.place_path(scope)) }
    }

    pub fn place_path(&self, id: usize) -> String {
        self.places[id].parent.map(|parent| self.inside(parent, self.place_name(id))).unwrap_or_default()
    }

    pub fn step_path(&self, id: usize) -> String {
        self.inside(self.steps[id].scope, self.step_name(id))
    }

    pub fn item_path(&self, id: usize) -> String {
        match self.items[id].kind {
            ItemKind::Plain => format!("I{id}"),
            ItemKind::Consumable => format!("Key{id}"),
            ItemKind::Filler => "Junk".into(),
            ItemKind::Event(step) => self.step_path(step),
        }
    }

    /// A tandem end is named by its first node.
    pub fn end_path(&self, shuffle: usize, end: usize) -> String {
        self.place_path(self.shuffles[shuffle].ends[end].nodes[0])
    }

    fn item_list(&self, items: &[usize]) -> String {
        format!("[{}]", commas(items.iter().map(|&item| self.item_path(item))))
    }

    fn domain(&self, domain: &Domain) -> String {
        match domain {
            Domain::Bool => "bool".into(),
            Domain::Range(low, high) => format!("{low} to {high}"),
            Domain::Mode => "Mode".into(),
            Domain::Items(items) => self.item_list(items),
        }
    }

    fn selector(&self, picks: &[Pick]) -> String {
        let names = commas(picks.iter().map(|pick| match *pick {
            Pick::Place(TOP) => "everything".into(),
            Pick::Place(place) => self.place_path(place),
            Pick::Step(step) => self.step_path(step),
            Pick::Item(item) => self.item_path(item),
        }));
        if picks.len() == 1 { names } else { format!("[{names}]") }
    }

    fn clause(&self, keyword: &str, expr: &Expr) -> String {
        if expr.is_true() { String::new() } else { format!(" {keyword} {}", self.expr(expr)) }
    }

    fn block(&self, gives: &[(usize, i64)], effects: &[Effect]) -> String {
        let gives = gives.iter().map(|&(item, n)| format!("gives {}{}", self.item_path(item), times(n)));
        let effects = effects.iter().map(|effect| match effect {
            Effect::Set(variable, value) => format!("set v{variable} = {}", self.expr(value)),
            Effect::Refill(resource, None) => format!("refill {}", resource_name(*resource)),
            Effect::Refill(resource, Some(by)) => {
                format!("refill {} by {}", resource_name(*resource), self.expr(by))
            }
        });
        let parts: Vec<_> = gives.chain(effects).collect();
        if parts.is_empty() { String::new() } else { format!(" {{ {} }}", parts.join("; ")) }
    }

    fn step(&self, id: usize) -> String {
        let (step, name) = (&self.steps[id], self.step_name(id));
        let between = |ends: &Ends, in_full: bool| {
            let rest = format!("{} {}", arrow(ends.two_way), self.place_path(ends.to));
            if in_full || ends.from != step.scope {
                format!("{} {rest}", self.place_path(ends.from))
            } else {
                rest
            }
        };
        let head = match &step.kind {
            StepKind::Location { .. } => format!("location {name}"),
            StepKind::Event { .. } => format!("event {name}"),
            StepKind::Action => format!("action {name}"),
            StepKind::Link(ends) => format!("link {}", between(ends, false)),
            StepKind::Lock { ends, named: true, .. } => format!("lock {name}: {}", between(ends, true)),
            StepKind::Lock { ends, .. } => format!("lock {}", between(ends, false)),
            StepKind::Warp { to } => format!("warp {}", self.place_path(*to)),
            StepKind::View { location } => format!("view {}", self.step_path(*location)),
        };
        let (always, gives) = match &step.kind {
            StepKind::Lock { always, .. } => (self.clause("always", always), &[][..]),
            StepKind::Event { item } => (String::new(), &self.items[*item].gives[..]),
            _ => (String::new(), &[][..]),
        };
        format!("{head}{}{always}{}", self.clause("needs", &step.needs), self.block(gives, &step.effects))
    }

    fn shuffle(&self, id: usize, shuffle: &Shuffle) -> String {
        let end = |nodes: &[usize]| {
            let paths = commas(nodes.iter().map(|&node| self.place_path(node)));
            if nodes.len() == 1 { paths } else { format!("({paths})") }
        };
        let arrow = arrow(shuffle.pairing != Pairing::OneWay);
        let rows = commas(shuffle.ends.chunks(2).map(|row| {
            format!(
                "{} {arrow} {}{}",
                end(&row[0].nodes),
                end(&row[1].nodes),
                self.clause("needs", &row[0].needs)
            )
        }));
        let freely = if shuffle.pairing == Pairing::Freely { " freely" } else { "" };
        format!("shuffle {}{freely} {{ {rows} }}", shuffle_name(id))
    }

    fn constraint(&self, constraint: &Constraint) -> String {
        let part = |keyword: &str, picks: &[Pick]| {
            if picks.is_empty() { String::new() } else { format!("{keyword} {}", self.selector(picks)) }
        };
        match constraint {
            Constraint::ItemsTo { items, places } => part("restrict", items) + &part(" to", places),
            Constraint::PlacesTo { places, items } => part("restrict", places) + &part(" to", items),
            Constraint::Forbid { items, places } => part("forbid", items) + &part(" in", places),
            Constraint::Require(condition) => format!("require {}", self.expr(condition)),
            Constraint::Reachable { chosen, except } => {
                part("require reachable", chosen) + &part(" except", except)
            }
            Constraint::NoGamble { havens, except } => {
                format!("require no gamble{}{}", part(" to", havens), part(" except", except))
            }
            Constraint::NoSoftlockAt { nodes, except } => {
                format!("require no softlock{}{}", part(" at", nodes), part(" except", except))
            }
            Constraint::NoSoftlockBy(items) => part("require no softlock by", items),
            Constraint::AllowSoftlockBy(items) => part("allow softlock by", items),
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        self.operand(expr, OR)
    }

    fn operand(&self, expr: &Expr, least: u8) -> String {
        let (binding, text) = self.form(expr);
        if binding < least { format!("({text})") } else { text }
    }

    fn form(&self, expr: &Expr) -> (u8, String) {
        let args = &expr.args[..];
        let list = |args: &[Expr]| commas(args.iter().map(|arg| self.expr(arg)));
        let spend = |purse: String| match args[0].op {
            Op::Number(1) => format!("spend({purse})"),
            _ => format!("spend({purse}, {})", list(args)),
        };
        let atom = match &expr.op {
            Op::Not => return (NOT, format!("not {}", self.operand(&args[0], NOT))),
            Op::Negate => return (MINUS, format!("-{}", self.operand(&args[0], ATOM))),
            Op::And => return self.infix("and", AND, args),
            Op::Or => return self.infix("or", OR, args),
            Op::Binary(binary) => return self.binary(*binary, args),
            Op::If => {
                let [test, yes, no] = [0, 1, 2].map(|n| self.expr(&args[n]));
                return (IF, format!("if {test} then {yes} else {no}"));
            }
            Op::In => {
                return (COMPARISON, format!("{} in [{}]", self.operand(&args[0], SUM), list(&args[1..])));
            }
            Op::Number(value) => return (if *value < 0 { MINUS } else { ATOM }, value.to_string()),
            Op::Match => {
                let arms = commas(args[1..].chunks(2).map(|arm| match arm {
                    [pattern, result] => format!("{} => {}", self.expr(pattern), self.expr(result)),
                    otherwise => format!("_ => {}", list(otherwise)),
                }));
                format!("match {} {{ {arms} }}", self.expr(&args[0]))
            }
            Op::Picked { random, item } => {
                return (COMPARISON, format!("{} == {}", random_name(*random), self.item_path(*item)));
            }
            Op::Truth(value) => value.to_string(),
            Op::Mode(value) => format!("Mode.M{value}"),
            Op::Setting(id) => self.setting_name(*id),
            Op::Random(id) => random_name(*id),
            Op::Item(id) => self.item_path(*id),
            Op::Variable(id) => format!("v{id}"),
            Op::Level(id) => resource_name(*id),
            Op::Capacity(id) => format!("capacity({})", resource_name(*id)),
            Op::Rule(id) => format!("can{id}"),
            Op::Visited(node) => format!("visited({})", self.place_path(*node)),
            Op::Collected(step) => format!("collected({})", self.step_path(*step)),
            Op::Opened(step) => format!("opened({})", self.step_path(*step)),
            Op::Placed { items, places } => {
                format!("placed({}, {})", self.selector(items), self.selector(places))
            }
            Op::Joined { shuffle, ends } => {
                format!("joined({})", commas(ends.iter().map(|&end| self.end_path(*shuffle, end))))
            }
            Op::Count(items) => format!("count({})", self.item_list(items)),
            Op::Any(items) => format!("any({})", self.item_list(items)),
            Op::All(items) => format!("all({})", self.item_list(items)),
            Op::SpendItem(id) => spend(self.item_path(*id)),
            Op::SpendLevel(id) => spend(resource_name(*id)),
        };
        (ATOM, atom)
    }

    fn infix(&self, symbol: &str, binding: u8, args: &[Expr]) -> (u8, String) {
        let left = self.operand(&args[0], if binding == COMPARISON { SUM } else { binding });
        (binding, format!("{left} {symbol} {}", self.operand(&args[1], binding + 1)))
    }

    fn binary(&self, binary: Binary, args: &[Expr]) -> (u8, String) {
        let call = |name| (ATOM, format!("{name}({}, {})", self.expr(&args[0]), self.expr(&args[1])));
        match binary {
            // Between two items, `==` would ask whether they are the same item.
            Binary::Equal | Binary::Unequal if args.iter().all(|arg| self.may_be_item(arg)) => {
                self.binary(binary, &[Binary::Add.of(args[0].clone(), Op::Number(0).leaf()), args[1].clone()])
            }
            Binary::Add => self.infix("+", SUM, args),
            Binary::Subtract => self.infix("-", SUM, args),
            Binary::Multiply => self.infix("*", PRODUCT, args),
            Binary::Divide => self.infix("/", PRODUCT, args),
            Binary::Remainder => self.infix("%", PRODUCT, args),
            Binary::Min => call("min"),
            Binary::Max => call("max"),
            Binary::Equal => self.infix("==", COMPARISON, args),
            Binary::Unequal => self.infix("!=", COMPARISON, args),
            Binary::Less => self.infix("<", COMPARISON, args),
            Binary::AtMost => self.infix("<=", COMPARISON, args),
            Binary::Greater => self.infix(">", COMPARISON, args),
            Binary::AtLeast => self.infix(">=", COMPARISON, args),
        }
    }

    fn may_be_item(&self, expr: &Expr) -> bool {
        match expr.op {
            Op::Item(_) => true,
            Op::Random(id) => matches!(self.randoms[id], Domain::Items(_)),
            Op::Rule(id) => self.may_be_item(&self.rules[id]),
            Op::If | Op::Match => expr.args[1..].iter().any(|arg| self.may_be_item(arg)),
            _ => false,
        }
    }
}
