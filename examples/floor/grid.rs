//! Rectangular grids, as the files draw them: row 0 is the top one.

use std::fmt::{self, Display};
use std::ops::{Index, IndexMut, Range};

use serde::Serialize;

/// The most cells in one grid.
const MOST_CELLS: usize = 4_000_000;

/// A cell's position, written `[row, column]` like a room's offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(into = "[usize; 2]")]
pub struct Point {
    pub row: usize,
    pub column: usize,
}

impl From<Point> for [usize; 2] {
    fn from(point: Point) -> Self {
        [point.row, point.column]
    }
}

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{}, {}]", self.row, self.column)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    /// Row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height).flat_map(move |row| (0..self.width).map(move |column| Point { row, column }))
    }

    /// The points one step away. Nobody walks diagonally.
    pub fn neighbours(self, Point { row, column }: Point) -> impl Iterator<Item = Point> {
        let around = [
            (row.wrapping_sub(1), column),
            (row, column + 1),
            (row + 1, column),
            (row, column.wrapping_sub(1)),
        ];
        let around = around.into_iter().map(|(row, column)| Point { row, column });
        around.filter(move |point| point.row < self.height && point.column < self.width)
    }

    /// The open points, in groups that can be walked between.
    pub fn areas(self, is_open: impl Fn(Point) -> bool) -> Vec<Vec<Point>> {
        let mut unseen = Grid::from_fn(self, is_open);
        let mut areas = Vec::new();
        for first in self.points() {
            if !std::mem::take(&mut unseen[first]) {
                continue;
            }
            let (mut area, mut done) = (vec![first], 0);
            while let Some(&point) = area.get(done) {
                area.extend(self.neighbours(point).filter(|&next| std::mem::take(&mut unseen[next])));
                done += 1;
            }
            areas.push(area);
        }
        areas
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Where a room lies in its floor.
#[derive(Clone, Copy, Debug)]
pub struct Rectangle {
    pub top_left: Point,
    pub size: Size,
}

impl Rectangle {
    pub fn in_floor(self, inside: Point) -> Point {
        Point { row: self.top_left.row + inside.row, column: self.top_left.column + inside.column }
    }

    pub fn in_room(self, point: Point) -> Point {
        Point { row: point.row - self.top_left.row, column: point.column - self.top_left.column }
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        self.size.points().map(move |inside| self.in_floor(inside))
    }

    pub fn columns(self) -> Range<usize> {
        self.top_left.column..self.top_left.column + self.size.width
    }

    /// The bottom-left corner.
    pub fn offset(self) -> Point {
        self.in_floor(Point { row: self.size.height - 1, column: 0 })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    size: Size,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    pub fn from_fn(size: Size, cell: impl FnMut(Point) -> T) -> Self {
        Self { size, cells: size.points().map(cell).collect() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.cells.chunks(self.size.width)
    }
}

impl<T: Copy> Grid<T> {
    /// A quarter turn clockwise.
    pub fn turned(&self) -> Self {
        let Size { width, height } = self.size;
        Self::from_fn(Size { width: height, height: width }, |Point { row, column }| {
            self[Point { row: height - 1 - column, column: row }]
        })
    }
}

impl Grid<char> {
    /// One character for each cell. Short rows end in spaces.
    pub fn of_rows(rows: &[String]) -> Result<Self, String> {
        let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        let size = Size { width, height: rows.len() };
        if !(1..=MOST_CELLS).contains(&width.saturating_mul(size.height)) {
            return Err(format!("it is {size}, and must have 1 to {MOST_CELLS} cells"));
        }
        let padded = rows.iter().flat_map(|row| row.chars().chain(std::iter::repeat(' ')).take(width));
        let grid = Self { size, cells: padded.collect() };
        match size.points().find(|&point| grid[point].is_control()) {
            Some(point) => Err(format!("{point} is {:?}, which takes no single cell", grid[point])),
            None => Ok(grid),
        }
    }
}

impl<T> Index<Point> for Grid<T> {
    type Output = T;

    fn index(&self, point: Point) -> &T {
        &self.cells[point.row * self.size.width + point.column]
    }
}

impl<T> IndexMut<Point> for Grid<T> {
    fn index_mut(&mut self, point: Point) -> &mut T {
        &mut self.cells[point.row * self.size.width + point.column]
    }
}
