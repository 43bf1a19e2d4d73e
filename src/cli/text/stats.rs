//! Where items land, in words.

use rado::Stats;
use rado::query::Seed;
use rado::world::World;

use super::page::{Page, joined};

pub fn table(page: &mut Page, world: &World, seed: &Seed, stats: Option<&Stats>) {
    let Some(stats) = stats else {
        return page.paragraph("No valid placement exists. `rado why-not` says why.");
    };
    let percent = |count: u64, total: u64| format!("{:.1}%", 100.0 * count as f64 / total as f64);
    page.paragraph(format_args!("From seed {seed}: {}.", stats.caption()));
    for (&item, landings) in &stats.items {
        let locations = landings.locations.iter().map(|(&spot, &count)| {
            (world.spots()[spot].head.shown().to_owned(), format!("{:>6}", percent(count, stats.seeds)))
        });
        page.table(world.items()[item].head.shown(), locations);
        let spheres = landings.by_sphere().filter(|sphere| sphere.1 > 0);
        let spheres = spheres.map(|(name, count)| format!("{name}: {}", percent(count, landings.copies())));
        page.line(format_args!("  By sphere  {}", joined(spheres, "  ")));
    }
}
