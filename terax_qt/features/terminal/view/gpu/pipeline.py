"""The OpenGL objects of one context, and the draw calls. The context must be current."""

from PySide6.QtGui import QOpenGLContext, QOpenGLExtraFunctions
from PySide6.QtOpenGL import (
    QOpenGLBuffer,
    QOpenGLFramebufferObject,
    QOpenGLShader,
    QOpenGLShaderProgram,
    QOpenGLVertexArrayObject,
)

from terax_qt.features.terminal.view.atlas import Atlas
from terax_qt.features.terminal.view.scene import Scene
from terax_qt.vt.kernel import QUAD_BYTES

BACKGROUNDS, UNDERLINES, OTHER_LINES, GLYPHS = range(4)
# The atlas is one long run of pixels, which the texture holds in lines of this many.
TEXTURE_WIDTH = 2048
MIN_TEXTURE_LINES = 64
_GL_UNSIGNED_BYTE, _GL_TRIANGLE_STRIP = 0x1401, 0x0005
_GL_BLEND, _GL_ONE, _GL_ONE_MINUS_SRC_ALPHA = 0x0BE2, 1, 0x0303
_GL_TEXTURE_2D, _GL_TEXTURE0, _GL_RGBA = 0x0DE1, 0x84C0, 0x1908
_GL_COLOR_BUFFER_BIT = 0x4000
# The inputs are the fields of `Quad` in native/cells.h, byte by byte.
_VERTEX = """
layout(location = 0) in vec4 tile;
layout(location = 1) in vec4 fg;
layout(location = 2) in vec4 bg;
layout(location = 3) in vec4 underline;
uniform int layer;
uniform int cols;
uniform vec2 cell;
uniform vec2 origin;
uniform vec2 viewport;
out vec2 inside;
flat out vec4 tint;
flat out int first_slot;

void main() {
    vec4 color = layer == 0 ? bg : layer == 1 ? underline : fg;
    ivec4 bytes = ivec4(round(255.0 * (layer == 3 ? tile : vec4(color.a, 0.0, 0.0, 0.0))));
    int slot = bytes.x | bytes.y << 8 | bytes.z << 16;
    int left = bytes.w & 1, right = bytes.w >> 1 & 1;
    int columns = layer == 0 || slot > 0 ? 1 + left + right : 0;
    tint = (bytes.w & 4) > 0 ? vec4(1.0) : vec4(color.bgr, 1.0);
    first_slot = layer == 0 ? -1 : slot - left;
    inside = cell * vec2((gl_VertexID & 1) * columns, gl_VertexID >> 1);
    vec2 at = origin + cell * vec2(gl_InstanceID % cols - 1 - left, gl_InstanceID / cols);
    gl_Position = vec4(((at + inside) / viewport * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
"""
_FRAGMENT = f"""
uniform sampler2D atlas;
uniform vec2 cell;
uniform int slot_size;
in vec2 inside;
flat in vec4 tint;
flat in int first_slot;
out vec4 color;

void main() {{
    color = tint;
    if (first_slot >= 0) {{
        int width = int(cell.x), x = int(inside.x);
        int at = (first_slot + x / width) * slot_size + int(inside.y) * width + x % width;
        color *= texelFetch(atlas, ivec2(at % {TEXTURE_WIDTH}, at / {TEXTURE_WIDTH}), 0).bgra;
    }}
}}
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
        self._quads = QOpenGLBuffer()
        if not (self._array.create() and self._quads.create()):
            raise PipelineError("The driver made no vertex buffer.")
        # Only for its texture, which Qt frees with the context, unlike a QOpenGLTexture.
        self._texture: QOpenGLFramebufferObject | None = None
        self._atlas: Atlas | None = None
        self._atlas_bytes = 0  # that the texture has
        self._quads.setUsagePattern(QOpenGLBuffer.UsagePattern.StreamDraw)
        self._array.bind()
        self._quads.bind()
        for field in range(4):
            self._program.enableAttributeArray(field)
            self._program.setAttributeBuffer(field, _GL_UNSIGNED_BYTE, 4 * field, 4, QUAD_BYTES)
            self._gl.glVertexAttribDivisor(field, 1)
        self._quads.release()
        self._array.release()

    def upload(self, scene: Scene) -> None:
        self._quads.bind()
        self._quads.allocate(scene.quads, len(scene.quads))
        self._quads.release()
        if (scene.atlas, len(scene.atlas.pixels)) != (self._atlas, self._atlas_bytes):
            self._upload_atlas(scene.atlas)

    def draw(self, scene: Scene, viewport: tuple[int, int], *layers: int) -> None:
        gl, program = self._gl, self._program
        gl.glViewport(0, 0, *viewport)
        if BACKGROUNDS in layers:
            red, green, blue = (part / 255 for part in scene.background.to_bytes(3))
            gl.glClearColor(red, green, blue, 1)
            gl.glClear(_GL_COLOR_BUFFER_BIT)
        gl.glEnable(_GL_BLEND)
        gl.glBlendFunc(_GL_ONE, _GL_ONE_MINUS_SRC_ALPHA)
        program.bind()
        self._array.bind()
        gl.glActiveTexture(_GL_TEXTURE0)
        gl.glBindTexture(_GL_TEXTURE_2D, self._texture.texture() if self._texture else 0)
        cell = scene.font.width, scene.font.height
        for name, pair in (("cell", cell), ("origin", scene.origin), ("viewport", viewport)):
            gl.glUniform2f(program.uniformLocation(name), *pair)
        gl.glUniform1i(program.uniformLocation("cols"), scene.cols + 2)
        gl.glUniform1i(program.uniformLocation("slot_size"), scene.atlas.slot_bytes // 4)
        for layer in layers:
            gl.glUniform1i(program.uniformLocation("layer"), layer)
            gl.glDrawArraysInstanced(_GL_TRIANGLE_STRIP, 0, 4, (scene.cols + 2) * scene.rows)
        self._array.release()
        program.release()

    def _upload_atlas(self, atlas: Atlas) -> None:
        """Send the lines of the texture that the atlas has grown into."""
        line_bytes = 4 * TEXTURE_WIDTH
        lines = -(-len(atlas.pixels) // line_bytes)
        first = self._atlas_bytes // line_bytes if atlas is self._atlas else 0
        if not self._texture or self._texture.height() < lines:
            height = max(1 << lines.bit_length(), MIN_TEXTURE_LINES)
            self._texture, first = QOpenGLFramebufferObject(TEXTURE_WIDTH, height), 0
            if not self._texture.isValid():
                raise PipelineError("One screen has more glyphs than a texture holds.")
        pixels = bytes(atlas.pixels[first * line_bytes :]).ljust((lines - first) * line_bytes)
        self._gl.glBindTexture(_GL_TEXTURE_2D, self._texture.texture())
        area = 0, first, TEXTURE_WIDTH, lines - first
        self._gl.glTexSubImage2D(_GL_TEXTURE_2D, 0, *area, _GL_RGBA, _GL_UNSIGNED_BYTE, pixels)  # type: ignore[arg-type]
        self._atlas, self._atlas_bytes = atlas, len(atlas.pixels)


def _link(is_es: bool) -> QOpenGLShaderProgram:
    es = "#version 300 es\nprecision highp float;\nprecision highp int;\n"
    header = es if is_es else "#version 330 core\n"
    program, kinds = QOpenGLShaderProgram(), QOpenGLShader.ShaderTypeBit
    program.addCacheableShaderFromSourceCode(kinds.Vertex, header + _VERTEX)
    program.addCacheableShaderFromSourceCode(kinds.Fragment, header + _FRAGMENT)
    if not program.link():
        raise PipelineError(program.log())
    return program
