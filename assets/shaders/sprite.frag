uniform sampler2D image;
uniform vec4 area;
uniform vec3 shape;
uniform vec4 tint;
uniform vec4 bottom;
uniform vec4 line;
in vec2 share;
in vec2 from_centre_px;
out vec4 colour;

void main() {
#if defined(BACKGROUND)
    colour = vec4(texture(image, share).rgb, 1);
#elif defined(PICTURE)
    colour = texture(image, share) * tint;
#elif defined(TEXT)
    colour = vec4(tint.rgb, tint.a * texture(image, share).r);
#else
    vec2 past = abs(from_centre_px) - area.zw / 2.0 + shape.x;
    float outside_px = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - shape.x;
    vec4 fill = mix(bottom, tint, share.y);
    float edge = line.a * clamp(outside_px + shape.y + 0.5, 0.0, 1.0);
    float opacity = edge + fill.a * (1.0 - edge);
    float softness_px = shape.z + 0.6;
    colour.rgb = mix(fill.rgb * fill.a, line.rgb, edge) / max(opacity, 1e-4);
    colour.a = opacity * (1.0 - smoothstep(-softness_px, softness_px, outside_px));
#endif
}
