// A page that lights a white surface evenly from all round, with the renderer's own reflectance model.
import { FloatType, WebGLRenderTarget } from "three";
import { pack } from "../../src/core/storage/pack.ts";
import { fetchPacked } from "../../src/render/page/assets.ts";
import { openContext, postPixels } from "../../src/render/page/context.ts";
import { Device } from "../../src/render/page/device.ts";
import { BRDF } from "../../src/render/page/shaders/brdf.ts";
import { screenShader } from "../../src/render/page/shaders/common.ts";

/** A pixel's column is its roughness and view, and its row its kind and metal. Red is from lights, and green from the sky. */
const shaderOf = ({ roughnesses, cosines }) =>
  screenShader(/* glsl */ `
vec3 reflectedRadiance(vec3 direction, float roughness) {
  return vec3(1.0);
}
${BRDF}
out vec4 returned;
const int LIGHTS = 8192;
float largest(vec3 light) {
  return max(light.r, max(light.g, light.b));
}
void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  float roughness = float[](${roughnesses.map((value) => value.toFixed(3))})[at.x / ${cosines.length}];
  float cosine = float[](${cosines.map((value) => value.toFixed(3))})[at.x % ${cosines.length}];
  vec3 toEye = vec3(vec2(0.8, 0.6) * sqrt(1.0 - cosine * cosine), cosine);
  Surface surface = makeSurface(vec3(1.0), vec3(0.0, 0.0, 1.0), toEye, roughness, float(at.y % 2), uint(at.y / 2));
  vec3 sum = vec3(0.0);
  for (int light = 0; light < LIGHTS; light++) {
    float z = 1.0 - (2.0 * float(light) + 1.0) / float(LIGHTS);
    float angle = 6.2831853 * fract(0.618034 * float(light));
    sum += reflectDirect(surface, vec3(vec2(cos(angle), sin(angle)) * sqrt(1.0 - z * z), z));
  }
  returned = vec4(largest(sum) * 4.0 / float(LIGHTS), largest(reflectAmbient(surface, vec3(1.0), 1.0)), 0.0, 1.0);
}`);

let device: Device;
globalThis.crowdfarm = {
  start() {
    const { gl, renderer } = openContext();
    device = new Device(gl);
    return renderer;
  },
  async draw(number) {
    const request = await fetchPacked(`request/${number}`);
    const whole = [0, 0, request.roughnesses.length * request.cosines.length, 2 * request.kinds];
    const target = new WebGLRenderTarget(whole[2], whole[3], { type: FloatType });
    const values = new Float32Array(4 * whole[2] * whole[3]);
    device.drawFullScreen(target, [whole], shaderOf(request));
    device.readPixels(target, [whole], Float32Array, (run, first) => values.set(run, 4 * first));
    await postPixels(number, pack({ values }));
  },
};
