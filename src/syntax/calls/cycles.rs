//! Finds the cycles of a graph in linear time, by Kosaraju's algorithm and without recursing.

/// Returns a number for each vertex. Two have the same number if each can reach the other.
pub fn groups(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (vertex, targets) in successors.iter().enumerate() {
        for target in targets {
            predecessors[*target].push(vertex);
        }
    }
    let mut groups = vec![None; successors.len()];
    for first in finishing_order(successors).into_iter().rev() {
        let mut pending = vec![first];
        while let Some(vertex) = pending.pop() {
            if groups[vertex].is_none() {
                groups[vertex] = Some(first);
                pending.extend(&predecessors[vertex]);
            }
        }
    }
    groups.into_iter().flatten().collect()
}

/// Returns the vertices in the order in which a depth-first search is done with them.
fn finishing_order(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut is_visited = vec![false; successors.len()];
    for first in 0..successors.len() {
        if std::mem::replace(&mut is_visited[first], true) {
            continue;
        }
        let mut path = vec![(first, successors[first].iter())];
        while let Some((vertex, untried)) = path.last_mut() {
            if let Some(&next) = untried.find(|next| !is_visited[**next]) {
                is_visited[next] = true;
                path.push((next, successors[next].iter()));
            } else {
                order.push(*vertex);
                path.pop();
            }
        }
    }
    order
}
