//! Sparse matrices and graphs, in compressed sparse rows.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

use fastrand::Rng;

use crate::args;
use crate::workload::{Builder, Input, Step, Tolerance, groups, items};

/// Where the entries of a square matrix are.
struct Pattern {
    row_start: Input<u32>,
    columns: Input<u32>,
}

impl Pattern {
    /// Each row's entries lie at random in a band of `band` columns, which wraps around.
    fn new(w: &mut Builder, rows: usize, entries: RangeInclusive<usize>, band: usize) -> Pattern {
        let mut rng = Rng::with_seed(1);
        let (mut row_start, mut columns) = (vec![0], Vec::new());
        for row in 0..rows {
            let (start, count) = (columns.len(), rng.usize(entries.clone()));
            columns.extend((0..count).map(|_| ((row + rng.usize(..band)) % rows) as u32));
            columns[start..].sort_unstable();
            row_start.push(columns.len() as u32);
        }
        Pattern { row_start: w.input(row_start), columns: w.input(columns) }
    }

    fn row(&self, row: usize) -> Range<usize> {
        self.row_start[row] as usize..self.row_start[row + 1] as usize
    }
}

pub fn spmv(w: &mut Builder) {
    multiply(w, w.size(700_001), 4..=30, 1);
}

pub fn spmv_vector(w: &mut Builder) {
    multiply(w, w.size(150_001), 20..=140, 32);
}

fn multiply(w: &mut Builder, rows: usize, entries: RangeInclusive<usize>, items_per_row: usize) {
    let pattern = Pattern::new(w, rows, entries, 4000);
    let Pattern { row_start, columns } = &pattern;
    let (values, x, y) = (w.floats(columns.len()), w.floats(rows), w.output::<f32>(rows));
    let arguments = args![*row_start, *columns, values, x, y, rows];
    w.launch("spmv", groups([rows * items_per_row], [128]), arguments);
    w.cost(8 * values.len() + 12 * rows, 2 * values.len());
    w.expect::<f32>(y, Tolerance::within(1e-4), |row| {
        pattern.row(row).map(|j| values[j] * x[columns[j] as usize]).sum()
    });
}

pub fn bfs(w: &mut Builder) {
    let nodes = w.size(1_000_000);
    let graph = Pattern::new(w, nodes, 2..=10, nodes);
    let expected = distances(&graph, nodes);
    let levels = expected.iter().max().map_or(0, |deepest| deepest + 1);

    let (distance, deepest) = (w.output::<i32>(nodes), w.output::<i32>(1));
    w.launch("start", items([nodes]), args![distance, deepest, 0]);
    for level in 0..levels {
        let arguments = args![graph.row_start, graph.columns, distance, deepest, nodes, level];
        w.launch("expand", groups([nodes], [256]), arguments);
        w.step(Step::Read(deepest));
    }
    w.cost(4 * (graph.columns.len() + nodes * (levels as usize + 3)), graph.columns.len());
    w.expect(distance, Tolerance::EXACT, |node| expected[node]);
    w.expect(deepest, Tolerance::EXACT, |_| levels - 1);
}

/// From node 0, or -1 where there is no path.
fn distances(graph: &Pattern, nodes: usize) -> Vec<i32> {
    let mut distances = vec![-1; nodes];
    distances[0] = 0;
    let mut queue = VecDeque::from([0]);
    while let Some(node) = queue.pop_front() {
        for target in graph.row(node).map(|edge| graph.columns[edge] as usize) {
            if distances[target] < 0 {
                distances[target] = distances[node] + 1;
                queue.push_back(target);
            }
        }
    }
    distances
}
