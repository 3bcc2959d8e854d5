uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
uniform vec4 tint;
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec2 p3d_MultiTexCoord0;
in vec4 paint;
out vec3 place;
out vec3 facing;
out vec3 own_place;
out vec3 own_facing;
out vec2 uv;
out vec4 base;

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    place = (p3d_ModelMatrix * p3d_Vertex).xyz;
    facing = mat3(p3d_ModelMatrix) * p3d_Normal;
    own_place = p3d_Vertex.xyz;
    own_facing = p3d_Normal;
    uv = p3d_MultiTexCoord0;
    base = paint * tint;
}
