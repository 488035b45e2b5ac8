"""The OpenGL objects of one context, and the draw calls. The context must be current."""

from PySide6.QtGui import QOpenGLContext, QOpenGLExtraFunctions
from PySide6.QtOpenGL import (
    QOpenGLBuffer,
    QOpenGLFramebufferObject,
    QOpenGLShader,
    QOpenGLShaderProgram,
    QOpenGLVertexArrayObject,
)

from terax_qt.features.terminal.view.gpu.atlas import SLOT
from terax_qt.features.terminal.view.gpu.instances import INK, Instances
from terax_qt.features.terminal.view.scene import Scene

BACKGROUNDS, UNDERLINES, OTHER_LINES, GLYPHS = range(4)
_GL_UNSIGNED_BYTE, _GL_UNSIGNED_SHORT, _GL_TRIANGLE_STRIP = 0x1401, 0x1403, 0x0005
_GL_BLEND, _GL_ONE, _GL_ONE_MINUS_SRC_ALPHA = 0x0BE2, 1, 0x0303
_GL_TEXTURE_2D, _GL_TEXTURE0, _GL_RGBA = 0x0DE1, 0x84C0, 0x1908
_GL_COLOR_BUFFER_BIT = 0x4000
# Location, type and offset of each field of an ink.
_INK_FIELDS = (
    (1, _GL_UNSIGNED_BYTE, 0),
    (2, _GL_UNSIGNED_BYTE, 4),
    (3, _GL_UNSIGNED_BYTE, 8),
    (4, _GL_UNSIGNED_SHORT, 12),
    (5, _GL_UNSIGNED_SHORT, 20),
)
_VERTEX = """
layout(location = 0) in vec4 glyph;
layout(location = 1) in vec4 text_color;
layout(location = 2) in vec4 background;
layout(location = 3) in vec4 underline_color;
layout(location = 4) in vec4 underline;
layout(location = 5) in vec4 other_lines;
uniform int layer;
uniform int cols;
uniform vec2 cell;
uniform vec2 origin;
uniform vec2 viewport;
out vec2 texel;
flat out vec4 tint;
flat out int solid;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 at = origin + cell * vec2(gl_InstanceID % cols, gl_InstanceID / cols);
    vec4 slot = round(65535.0 * (layer == 1 ? underline : layer == 2 ? other_lines : glyph));
    vec2 size = vec2(slot.z, cell.y);
    solid = int(layer == 0);
    if (layer == 0) {
        tint = background.bgra;
        size = cell * background.a;
    } else {
        tint = slot.w > 0.0 ? vec4(1.0) : layer == 1 ? underline_color.bgra : text_color.bgra;
        at.x -= cell.x;  // a tile starts with a spare column
    }
    texel = slot.xy + corner * size;
    gl_Position = vec4(((at + corner * size) / viewport * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
"""
_FRAGMENT = """
uniform sampler2D atlas;
in vec2 texel;
flat in vec4 tint;
flat in int solid;
out vec4 color;

void main() {
    color = solid == 1 ? tint : tint * texelFetch(atlas, ivec2(texel), 0);
}
"""


class PipelineError(Exception):
    """OpenGL could not be set up."""


class Pipeline:
    """Draws a grid of cells with OpenGL."""

    def __init__(self, context: QOpenGLContext) -> None:
        # The wrapper from `context.extraFunctions()` outlives its object, and PySide then hands it
        # out for whatever comes to lie at that address.
        self._gl = QOpenGLExtraFunctions(context)
        self._program = _link(context.isOpenGLES())
        self._array = QOpenGLVertexArrayObject()
        self._slots, self._inks = QOpenGLBuffer(), QOpenGLBuffer()
        if not (self._array.create() and self._slots.create() and self._inks.create()):
            raise PipelineError("The driver made no vertex buffers.")
        self._atlas: QOpenGLFramebufferObject | None = None
        self._array.bind()
        self._describe(self._slots, SLOT.size, (0, _GL_UNSIGNED_SHORT, 0))
        self._describe(self._inks, INK.size, *_INK_FIELDS)
        self._array.release()

    def upload(self, instances: Instances, scene: Scene) -> None:
        for buffer, data in zip((self._slots, self._inks), instances.build(scene), strict=True):
            buffer.bind()
            buffer.allocate(data, len(data))
            buffer.release()
        side = instances.atlas.side
        if not self._atlas or self._atlas.width() != side:
            # Only for its texture, which Qt frees with the context, unlike a QOpenGLTexture.
            self._atlas = QOpenGLFramebufferObject(side, side)
        if changes := instances.atlas.take_changes():
            top, lines, pixels = changes
            self._gl.glBindTexture(_GL_TEXTURE_2D, self._atlas.texture())
            area = 0, top, side, lines
            self._gl.glTexSubImage2D(_GL_TEXTURE_2D, 0, *area, _GL_RGBA, _GL_UNSIGNED_BYTE, pixels)  # type: ignore[arg-type]

    def draw(self, scene: Scene, viewport: tuple[int, int], *layers: int) -> None:
        gl, program = self._gl, self._program
        gl.glViewport(0, 0, *viewport)
        if BACKGROUNDS in layers:
            red, green, blue = (part / 255 for part in scene.palette.background.to_bytes(3))
            gl.glClearColor(red, green, blue, 1)
            gl.glClear(_GL_COLOR_BUFFER_BIT)
        gl.glEnable(_GL_BLEND)
        gl.glBlendFunc(_GL_ONE, _GL_ONE_MINUS_SRC_ALPHA)
        program.bind()
        self._array.bind()
        gl.glActiveTexture(_GL_TEXTURE0)
        gl.glBindTexture(_GL_TEXTURE_2D, self._atlas.texture() if self._atlas else 0)
        cell = scene.font.width, scene.font.height
        for name, pair in (("cell", cell), ("origin", scene.origin), ("viewport", viewport)):
            gl.glUniform2f(program.uniformLocation(name), *pair)
        gl.glUniform1i(program.uniformLocation("cols"), scene.cols)
        for layer in layers:
            gl.glUniform1i(program.uniformLocation("layer"), layer)
            gl.glDrawArraysInstanced(_GL_TRIANGLE_STRIP, 0, 4, scene.cols * len(scene.rows))
        self._array.release()
        program.release()

    def _describe(self, buffer: QOpenGLBuffer, stride: int, *fields: tuple[int, int, int]) -> None:
        buffer.setUsagePattern(QOpenGLBuffer.UsagePattern.DynamicDraw)
        buffer.bind()
        for location, kind, offset in fields:
            self._program.enableAttributeArray(location)
            self._program.setAttributeBuffer(location, kind, offset, 4, stride)  # normalised
            self._gl.glVertexAttribDivisor(location, 1)
        buffer.release()


def _link(is_es: bool) -> QOpenGLShaderProgram:
    header = "#version 300 es\nprecision highp float;\n" if is_es else "#version 330 core\n"
    program, kinds = QOpenGLShaderProgram(), QOpenGLShader.ShaderTypeBit
    program.addCacheableShaderFromSourceCode(kinds.Vertex, header + _VERTEX)
    program.addCacheableShaderFromSourceCode(kinds.Fragment, header + _FRAGMENT)
    if not program.link():
        raise PipelineError(program.log())
    return program
