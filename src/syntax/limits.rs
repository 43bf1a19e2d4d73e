//! How large a logic may be. `docs/language.md` and `docs/input.md` list the same figures.

/// Bytes in one file.
pub const FILE_SIZE: usize = 32 << 20;
/// Bytes in all files, counting a file each time that it is included.
pub const TOTAL_SIZE: usize = 64 << 20;
/// Tokens in all files, counted likewise. They bound the memory that the tree takes.
pub const TOKENS: usize = 6_000_000;
/// Files that include one another in a chain.
pub const INCLUDE_DEPTH: usize = 32;
/// Bytes in one name or tag.
pub const NAME_LENGTH: usize = 255;
/// Brackets of any kind that are open at once.
pub const BRACKETS: usize = 200;
/// Regions, nodes, `if`s and `extend`s around a statement.
pub const BLOCK_DEPTH: usize = 100;
/// Declarations in all.
pub const DECLARATIONS: usize = 500_000;
/// Bytes in the full paths and aliases of all declarations.
pub const PATH_BYTES: usize = 128 << 20;
/// Branches that declare one name, and overrides of one rule.
pub const VERSIONS: usize = 256;
/// Parameters of one rule.
pub const PARAMETERS: usize = 64;
/// Levels of one expression, those of the rules that it uses included.
pub const EXPRESSION_DEPTH: u32 = 400;
/// Terms in one expression, with its rules written out.
pub const EXPRESSION_SIZE: u32 = 1_000_000;
/// Uses of rules that differ in the rule or its arguments.
pub const RULE_USES: usize = 200_000;
/// Terms expanded and things selected, in all.
pub const WORK: usize = 10_000_000;
/// Copies of one item in the world, and at the start.
pub const COPIES: i64 = 1_000_000;
/// Moves that all shuffles together could make.
pub const SHUFFLED_MOVES: usize = 1_000_000;
/// Steps and views written outside any node, each counted at every node where it is at hand.
pub const ROAMING_STEPS: usize = 10_000_000;
/// Kinds of item times undecided locations, in a problem that is written out. Its legend grows that fast.
pub const ENCODED_CHOICES: usize = 2_000_000;
/// Bytes in a file of expectations.
pub const EXPECTATIONS_SIZE: usize = 4 << 20;
/// Errors reported at a time.
pub const ERRORS: usize = 30;
