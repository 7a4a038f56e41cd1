//! What a page draws, and where.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use hayro_interpret::font::{Glyph as Drawn, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{BezPath, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, RenderContent, SoftMask, TransformExt, interpret_page,
};

use crate::limits;

const UNITS_PER_EM: f64 = 1000.0;
/// In steps. The interpreter keeps tens of kilobytes for each figure that sets text.
const FIGURE_WITH_TEXT: usize = 50;

/// In points, along and down from the direction that its text runs in.
pub(super) struct Glyph {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
}

#[derive(Default)]
pub(super) struct Drawing {
    pub glyphs: Vec<Glyph>,
    pub has_picture: bool,
    /// Glyphs and figures. Figures that draw each other make a small file endless.
    steps: usize,
    is_in_new_figure: bool,
}

/// Unwinds out of the interpreter, which has no other way to be stopped.
struct TooMuch;

impl Drawing {
    fn step(&mut self, cost: usize) {
        self.steps += cost;
        if self.steps > limits::DRAWN.most {
            resume_unwind(Box::new(TooMuch));
        }
    }

    /// `None` if the page passes the limit.
    pub fn of<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Option<Self> {
        let (width, height) = page.render_dimensions();
        let settings =
            InterpreterSettings { render_content: RenderContent::PAGE, ..InterpreterSettings::default() };
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let mut drawing = Self::default();
        let mut context =
            Context::new(page.initial_transform(true).to_kurbo(), bounds, cache, page.xref(), settings);
        match catch_unwind(AssertUnwindSafe(|| interpret_page(page, &mut context, &mut drawing))) {
            Ok(()) => Some(drawing),
            Err(cause) if cause.is::<TooMuch>() => None,
            Err(cause) => resume_unwind(cause),
        }
    }
}

impl<'a> Device<'a> for Drawing {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        if std::mem::take(&mut self.is_in_new_figure) {
            self.step(FIGURE_WITH_TEXT);
        }
        for glyph in run.glyphs() {
            self.step(1);
            let [a, b, c, d, x, y] = (props.transform * glyph.transform()).as_coeffs();
            let (along, origin) = (Vec2::new(a, b), Vec2::new(x, y));
            let direction = along.normalize();
            // Slanting text is a watermark or a label on a map.
            if !direction.is_finite() || direction.x.abs().min(direction.y.abs()) > 0.1 {
                continue;
            }
            let direction = direction.round();
            let (advance, text) = match &**glyph {
                Drawn::Outline(outline) => (outline.advance_width(), outline.as_unicode()),
                Drawn::Type3(drawn) => (drawn.advance_width(), drawn.as_unicode()),
            };
            let text = match text {
                Some(BfString::Char(c)) => c.to_string(),
                Some(BfString::String(text)) => text,
                None => "\u{FFFD}".to_owned(),
            };
            let (left, size) = (origin.dot(direction), direction.cross(Vec2::new(c, d)).abs() * UNITS_PER_EM);
            let right = left + advance.map_or(size / 2.0, |advance| f64::from(advance) * along.length());
            self.glyphs.push(Glyph { text, left, right, baseline: direction.cross(origin), size });
        }
    }

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {
        self.has_picture = true;
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}

    fn push_clip_path(&mut self, _: &ClipPath) {
        self.step(1);
        self.is_in_new_figure = true;
    }

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}

    fn pop_clip(&mut self) {}

    fn pop_transparency_group(&mut self) {}
}
