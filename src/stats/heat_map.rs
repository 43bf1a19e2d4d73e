//! The counts as one page of HTML, with no scripts.

use super::Stats;
use crate::world::{Head, World};

const STYLE: &str = "body { font: 14px sans-serif; margin: 2em; color: #111; background: #fff }
table { border-collapse: collapse }
td, th { padding: 2px 6px; text-align: right; font-weight: normal; white-space: nowrap }
td { border: 1px solid #fff; font-variant-numeric: tabular-nums }
th { position: sticky; background: #fff }
thead th { top: 0; vertical-align: bottom }
tbody th { left: 0 }
tbody td:empty { background: #ddd }
tbody tr:hover th { background: #fe9 }
.turned span { writing-mode: vertical-rl; rotate: 180deg }";

/// The colour is at its strongest this many doublings from an even spread.
const STRONGEST: f64 = 2.0;
/// A count within this many standard errors of an even spread gets no colour.
const CHANCE: f64 = 3.0;

impl Stats {
    /// A heat map of locations by items, and one of items by spheres.
    pub fn to_html(&self, world: &World) -> String {
        let caption = self.caption();
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Where items land</title>\n\
             <style>\n{STYLE}\n</style>\n<h1>Where items land</h1>\n<p>{caption}: \
             <a href=\"#locations\">by location</a> and <a href=\"#spheres\">by sphere</a>.</p>\n\
             <h2 id=\"locations\">By location</h2>\n<p>The percentage of seeds in which the location holds the \
             item. Red is more than an even spread over the locations that ever held it, and blue is less. White \
             is within chance of even, so more seeds show more. Grey is never.</p>\n{}\
             <h2 id=\"spheres\">By sphere</h2>\n<p>The percentage of the item's copies.</p>\n{}</html>\n",
            self.by_location(world),
            self.by_sphere(world),
        )
    }

    fn by_location(&self, world: &World) -> String {
        let columns = self.items.keys().map(|&item| heading(&world.items[item].head));
        let evens: Vec<f64> = self
            .items
            .values()
            .map(|landed| landed.copies() as f64 / landed.locations.len() as f64)
            .collect();
        let rows = world.open_spots().map(|spot| {
            let cells = self.items.values().zip(&evens).map(|(landings, even)| {
                let count = landings.locations.get(&spot).copied().unwrap_or(0);
                cell(count, self.seeds, bias(count as f64, *even, self.seeds as f64))
            });
            heading(&world.spots[spot].head) + &cells.collect::<String>()
        });
        table(" class=\"turned\"", columns, rows)
    }

    fn by_sphere(&self, world: &World) -> String {
        let depth = self.items.values().map(|landings| landings.spheres.len()).max().unwrap_or(0);
        let columns = (0..depth).map(|number| format!("<th>{number}</th>"));
        let rows = self.items.iter().map(|(&item, landings)| {
            let counts = (0..depth).map(|sphere| landings.spheres.get(sphere).copied().unwrap_or(0));
            let total = landings.copies();
            let cells = counts.chain([landings.unreachable]);
            let cells = cells.map(|count| cell(count, total, count as f64 / total as f64));
            heading(&world.items[item].head) + &cells.collect::<String>()
        });
        table("", columns.chain(["<th>unreachable</th>".into()]), rows)
    }
}

/// How far a count is from `even`, as a heat, unless chance could account for it.
fn bias(count: f64, even: f64, seeds: f64) -> f64 {
    let error = (even * (1.0 - even / seeds)).sqrt();
    if (count - even).abs() > CHANCE * error { (count / even).log2() / STRONGEST } else { 0.0 }
}

fn table(class: &str, columns: impl Iterator<Item = String>, rows: impl Iterator<Item = String>) -> String {
    let (columns, rows): (String, String) =
        (columns.collect(), rows.map(|row| format!("<tr>{row}</tr>\n")).collect());
    format!("<table>\n<thead{class}><tr><td></td>{columns}</tr></thead>\n<tbody>\n{rows}</tbody>\n</table>\n")
}

fn heading(head: &Head) -> String {
    format!("<th title=\"{}\"><span>{}</span></th>", escaped(&head.path), escaped(head.shown()))
}

/// `heat` runs from -1, which is blue, to 1, which is red.
fn cell(count: u64, total: u64, heat: f64) -> String {
    if count == 0 {
        return "<td></td>".into();
    }
    let percent = 100.0 * count as f64 / total as f64;
    if heat == 0.0 {
        return format!("<td>{percent:.1}</td>");
    }
    let (hue, lightness) = (if heat < 0.0 { 215 } else { 10 }, 94.0 - 34.0 * heat.abs().min(1.0));
    format!("<td style=\"background:hsl({hue} 85% {lightness:.0}%)\">{percent:.1}</td>")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
