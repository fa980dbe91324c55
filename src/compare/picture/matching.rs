//! Pairs each shape of the model with what stands for it in a drawing.

use super::emblem::Emblem;
use super::geometry::nearest;
use super::scene::AnalysedPicture;
use super::shape::Shape;

/// A drawn shape can stand for a field only if it has more than this share of the field's area.
const MIN_FIELD_AREA_SHARE: f64 = 1.0 / 8.0;

pub struct MatchedPictures<'a> {
    pub model: &'a AnalysedPicture,
    pub drawn: &'a AnalysedPicture,
    pub fields: Vec<MatchedField<'a>>,
    pub emblems: Vec<MatchedEmblem<'a>>,
    /// The drawn shapes that stand for nothing in the model.
    pub unmatched: Vec<&'a Shape>,
}

/// A field is a shape of the model that belongs to no emblem, such as a band or a background.
pub struct MatchedField<'a> {
    pub expected: &'a Shape,
    /// This is a copy, because it may be joined from several pieces.
    pub drawn: Option<Shape>,
}

pub struct MatchedEmblem<'a> {
    pub expected: Emblem<'a>,
    /// This has no shapes if the emblem is missing from the drawing.
    pub drawn: Emblem<'a>,
}

impl<'a> MatchedPictures<'a> {
    pub fn new(model: &'a AnalysedPicture, drawn: &'a AnalysedPicture) -> Self {
        let emblems = Emblem::all_in(model)
            .into_iter()
            .map(|expected| MatchedEmblem {
                drawn: Emblem {
                    scene: drawn,
                    colour: expected.colour,
                    shapes: Vec::new(),
                },
                expected,
            });
        let mut matched = Self {
            model,
            drawn,
            fields: Vec::new(),
            emblems: emblems.collect(),
            unmatched: drawn.shapes.iter().collect(),
        };
        matched.match_fields();
        matched.match_emblems();
        // Pockets between touching shapes remain even after those shapes have been separated.
        let may_have_pockets = matched.emblems.iter().any(MatchedEmblem::lacks_shapes);
        matched.separate_touching_shapes();
        matched.join_pieces_of_fields(may_have_pockets);
        matched
    }

    /// Gives each field, largest first, the drawn shape of its colour whose edges are nearest.
    fn match_fields(&mut self) {
        for expected in &self.model.shapes {
            let mut emblem_shapes = self
                .emblems
                .iter()
                .flat_map(|emblem| &emblem.expected.shapes);
            if emblem_shapes.any(|shape| std::ptr::eq(*shape, expected)) {
                continue;
            }
            let candidates = self.unmatched.iter().enumerate().filter(|(_, shape)| {
                shape.colour == expected.colour && shape.area > expected.area * MIN_FIELD_AREA_SHARE
            });
            let best = nearest(candidates, |(_, shape)| {
                expected.bounds.edge_distance(shape.bounds)
            });
            let index = best.map(|(index, _)| index);
            let drawn = index.map(|index| self.unmatched.remove(index).clone());
            self.fields.push(MatchedField { expected, drawn });
        }
    }

    /// Gives each remaining shape to the nearest emblem of its colour.
    fn match_emblems(&mut self) {
        for shape in std::mem::take(&mut self.unmatched) {
            let candidates = self
                .emblems
                .iter_mut()
                .filter(|emblem| emblem.expected.colour == shape.colour);
            let best = nearest(candidates, |emblem| {
                emblem.expected.bounds().centre_distance(shape.bounds)
            });
            match best {
                Some(emblem) => emblem.drawn.shapes.push(shape),
                None => self.unmatched.push(shape),
            }
        }
    }

    /// Cuts an emblem's shapes apart where they touch, if that gives the expected number.
    fn separate_touching_shapes(&mut self) {
        for emblem in &mut self.emblems {
            if emblem.lacks_shapes() {
                let pieces = self.drawn.pieces_of(&emblem.drawn.shapes);
                if pieces.len() == emblem.expected.shapes.len() {
                    emblem.drawn.shapes = pieces;
                }
            }
        }
    }

    /// Gives a field the pieces of it that an emblem has cut off. A piece that another colour
    /// surrounds stays an extra shape, unless it may be a pocket between touching shapes.
    fn join_pieces_of_fields(&mut self, may_have_pockets: bool) {
        for piece in std::mem::take(&mut self.unmatched) {
            let background = self.drawn.background_of(piece);
            let is_surrounded = background.is_some_and(|outer| outer.colour != piece.colour);
            let field = self
                .fields
                .iter_mut()
                .find(|field| field.expected.has_piece(piece));
            match field.and_then(|field| field.drawn.as_mut()) {
                Some(whole) if !is_surrounded || may_have_pockets => whole.join(piece),
                _ => self.unmatched.push(piece),
            }
        }
    }

    /// Returns the drawn emblem whose counterpart is the nearest to `expected` in its colour.
    pub fn drawn_emblem_like(&self, expected: &Emblem<'_>) -> Option<&Emblem<'a>> {
        let candidates = self
            .emblems
            .iter()
            .filter(|emblem| emblem.expected.colour == expected.colour);
        let best = nearest(candidates, |emblem| {
            expected.bounds().centre_distance(emblem.expected.bounds())
        });
        best.map(|emblem| &emblem.drawn)
    }
}

impl MatchedEmblem<'_> {
    fn lacks_shapes(&self) -> bool {
        self.drawn.shapes.len() < self.expected.shapes.len()
    }
}
