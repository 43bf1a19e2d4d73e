//! What a world lists.

use rado::world::{Domain, ItemId, ItemKind, NodeId, Range};

use crate::load;

#[test]
fn heads_have_paths_names_aliases_and_tags() {
    let world = load(
        "region Palace aka Castle {\n  location Café \"The \\\"Café\\\"\" aka Bar #food #indoors\n}  goal collected(Castle.Bar)",
    )
    .unwrap();
    let head = &world.spots()[0].head;
    assert_eq!((&*head.path, &*head.name), ("Palace.Café", "The \"Café\""));
    assert_eq!(head.aliases, ["Palace.Bar".into(), "Castle.Café".into(), "Castle.Bar".into()]);
    assert_eq!(head.tags, ["food".into(), "indoors".into()]);
    assert_eq!(world.locate(head.span).to_string(), "test.rado:2:12");
}

#[test]
fn tables_follow_load_order_wherever_a_statement_is_written() {
    let world = load(
        "extend R.Inner { location First }  extend R { region Inner { location Second } }
         if true { location Third } else { location Never }  region R { event Fourth }  goal true",
    )
    .unwrap();
    let paths: Vec<&str> = world.spots().iter().map(|spot| &*spot.head.path).collect();
    assert_eq!(paths, ["R.Inner.First", "R.Inner.Second", "Third", "R.Fourth"]);
    assert_eq!(&*world.nodes()[0].head.path, "");
}

#[test]
fn the_pool_is_what_is_not_fixed() {
    let world = load(
        "item Sword * 2  consumable Key * 1 #keys  filler Rupee  event Boss  goal true
         location A  location B  location C  location D  location Gone
         override item Sword * previous + 1  start with Sword, Boss  start with Sword * 2
         place Sword at A  place Rupee at B  place Key at C  place Sword at Gone
         remove Gone  remove place at C  remove place at B  place Sword at B",
    )
    .unwrap();
    let items: Vec<_> = world.items().iter().map(|item| (item.kind, item.pool, item.starting)).collect();
    let expected = [
        (ItemKind::Item, 1, 3),
        (ItemKind::Consumable, 1, 0),
        (ItemKind::Filler, 0, 0),
        (ItemKind::Event, 0, 1),
    ];
    assert_eq!(items, expected);
    assert_eq!((world.items()[0].most, world.items()[3].most), (6, 2));
    assert_eq!(
        world.open_spots().map(|spot| &*world.spots()[spot].head.path).collect::<Vec<_>>(),
        ["C", "D"]
    );
}

#[test]
fn domains_follow_the_settings() {
    let world = load(
        "setting top: 0 to 9 = 4  event A  event B  if top > 5 { event C }
         random n: -top to top + 1  random pick: [B, C, A,]  goal true",
    )
    .unwrap();
    assert_eq!(world.randoms()[0].domain, Domain::Number(Range { low: -4, high: 5 }));
    assert_eq!(world.randoms()[1].domain, Domain::Items(vec![ItemId::new(1), ItemId::new(0)]));
}

#[test]
fn shuffles_list_the_ends_that_exist() {
    let world = load(
        "node A  node B  node C  node D  node E  start at A  goal true  remove E
         shuffle Off when false { A <-> B }  shuffle Plain { A -> B, E -> A, C -> D }
         shuffle freely freely { A <-> B, C <-> D }",
    )
    .unwrap();
    let ends = |nodes: &[usize]| nodes.iter().map(|&node| vec![NodeId::new(node)]).collect::<Vec<_>>();
    let [plain, free] = world.shuffles() else { panic!("two shuffles are on") };
    assert_eq!((&plain.left, &plain.right, plain.freely), (&ends(&[0, 2]), &ends(&[1, 3]), false));
    assert_eq!((&free.left, &free.right, free.freely), (&ends(&[0, 1, 2, 3]), &ends(&[0, 1, 2, 3]), true));
}
