// The three-dimensional view: camera, light, the height cut, clicks, and labels that follow points.
// It draws only when something has changed.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { cssColour, element, find, make } from "./dom.js";

const FIELD_OF_VIEW = 40; // degrees
const CLICK_TOLERANCE = 5; // pixels that a press may move and still be a click
const FILLED = 0.9; // the share of the view that a framed subject takes
const NEAREST_FRAME = 15; // metres
const LABEL = { x: 64, y: 17 }; // pixels that one takes
const UP = new THREE.Vector3(0, 1, 0);

// Colours are used and blended as they are given, so that they match the legend and the pictures.
THREE.ColorManagement.enabled = false;

/** @typedef {{ x: number, y: number, ray: THREE.Ray, hits: THREE.Intersection[], shift: boolean }} Click */
/** @typedef {{ text: string, colour: number, at: THREE.Vector3 }} Label */

export class Viewport {
  constructor() {
    this.host = element("viewport");
    const canvas = find("canvas", HTMLCanvasElement);
    const context = canvas.getContext("webgl2", { antialias: true });
    if (!context) throw new Error("The viewer needs WebGL 2, which this browser does not offer.");
    this.renderer = new THREE.WebGLRenderer({ canvas, context });
    this.renderer.localClippingEnabled = true;
    this.renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
    this.scene = new THREE.Scene();
    this.scene.background = new THREE.Color(0xfcfbf8);
    const sun = new THREE.DirectionalLight(0xffffff, 0.42 * Math.PI);
    sun.position.set(-0.5, 0.8, 0.35);
    this.scene.add(sun, new THREE.HemisphereLight(0xffffff, 0x70747c, 0.66 * Math.PI));
    this.camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.zoomToCursor = true;
    this.controls.screenSpacePanning = false;
    this.controls.listenToKeyEvents(canvas);
    this.controls.addEventListener("change", () => this.redraw());
    /** Materials that the height cut applies to share this plane. */
    this.cut = new THREE.Plane(UP.clone().negate(), 1e9);
    /** @type {{ at: THREE.Vector3, tag: HTMLElement }[]} */
    this.labels = [];
    /**
     * Each is called before a frame with the seconds since the last, and says if it needs another.
     * @type {((seconds: number) => boolean)[]}
     */
    this.animations = [];
    this.waiting = false;
    this.lastFrame = 0;
    this.resize();
    new ResizeObserver(() => this.resize()).observe(this.host);
  }

  resize() {
    const { clientWidth: width, clientHeight: height } = this.host;
    this.renderer.setPixelRatio(window.devicePixelRatio);
    this.renderer.setSize(width, height);
    this.camera.aspect = width / Math.max(height, 1);
    this.camera.updateProjectionMatrix();
    this.redraw();
  }

  redraw() {
    if (!this.waiting) requestAnimationFrame((now) => this.draw(now));
    this.waiting = true;
  }

  /** Metres from the eye to what it looks at. */
  range() {
    return this.camera.position.distanceTo(this.controls.target);
  }

  /** Metres that a pixel covers there. */
  pixel() {
    return (this.range() * THREE.MathUtils.degToRad(FIELD_OF_VIEW)) / this.host.clientHeight;
  }

  /** @param {number} now milliseconds */
  draw(now) {
    const seconds = Math.min((now - this.lastFrame) / 1000, 0.25);
    this.lastFrame = now;
    this.waiting = false;
    const again = this.animations.map((animate) => animate(seconds)).includes(true);
    this.camera.near = this.range() / 30;
    this.camera.far = this.range() * 30 + 200;
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
    this.placeLabels();
    if (again) this.redraw();
  }

  /** A label that would cover an earlier one is left out. */
  placeLabels() {
    /** @type {{ x: number, y: number }[]} */
    const placed = [];
    for (const { at, tag } of this.labels) {
      const { x, y, seen } = this.onScreen(at);
      const covers = placed.some((p) => Math.abs(p.x - x) < LABEL.x && Math.abs(p.y - y) < LABEL.y);
      tag.hidden = !seen || covers;
      if (!tag.hidden) placed.push({ x, y });
      Object.assign(tag.style, { left: `${x}px`, top: `${y}px` });
    }
  }

  /**
   * Where a point is drawn, in pixels from the view's top left.
   * @param {THREE.Vector3} point
   */
  onScreen(point) {
    const { x, y, z } = point.clone().project(this.camera);
    return {
      x: ((1 + x) / 2) * this.host.clientWidth,
      y: ((1 - y) / 2) * this.host.clientHeight,
      seen: Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < 1,
    };
  }

  /** @param {Label[]} labels */
  setLabels(labels) {
    this.labels = labels.map(({ text, colour, at }) => {
      const tag = make("span", text);
      tag.style.background = cssColour(colour);
      return { at, tag };
    });
    element("labels").replaceChildren(...this.labels.map(({ tag }) => tag));
  }

  /**
   * @param {number} azimuth degrees; 0 looks from +z, and 90 from +x
   * @param {number} elevation degrees; 90 looks straight down
   */
  lookFrom(azimuth, elevation) {
    const tilt = THREE.MathUtils.degToRad(Math.max(90 - elevation, 0.01));
    this.camera.position
      .setFromSphericalCoords(1, tilt, THREE.MathUtils.degToRad(azimuth))
      .add(this.controls.target);
  }

  /**
   * Centres the view on some points and backs away, without turning, until they all show.
   * @param {THREE.Vector3[]} points
   */
  frame(points) {
    const back = this.camera.position.clone().sub(this.controls.target).normalize();
    const centre = new THREE.Box3().setFromPoints(points).getCenter(this.controls.target);
    const slope = FILLED * Math.tan(THREE.MathUtils.degToRad(FIELD_OF_VIEW / 2));
    const right = UP.clone().cross(back).normalize();
    const above = back.clone().cross(right);
    const p = new THREE.Vector3();
    let range = NEAREST_FRAME;
    for (const point of points) {
      p.subVectors(point, centre);
      const side = Math.max(Math.abs(p.dot(right)) / this.camera.aspect, Math.abs(p.dot(above)));
      range = Math.max(range, p.dot(back) + side / slope);
    }
    this.camera.position.copy(centre).addScaledVector(back, range);
    this.controls.update();
    this.redraw();
  }

  /**
   * Moves the view, without turning it, part of the way to a point.
   * @param {THREE.Vector3} point
   * @param {number} share
   */
  panToward(point, share) {
    const shift = point.clone().sub(this.controls.target).multiplyScalar(share);
    this.controls.target.add(shift);
    this.camera.position.add(shift);
  }

  /**
   * Calls `clicked` with what lies under each click, nearest first, less what is cut away. A drag
   * is no click, and nor is the second half of a double click.
   * @param {() => THREE.Object3D[]} groups what can be clicked
   * @param {(click: Click) => void} clicked
   */
  onClick(groups, clicked) {
    const canvas = this.renderer.domElement;
    const pressed = new THREE.Vector2();
    canvas.addEventListener("pointerdown", (event) => pressed.set(event.offsetX, event.offsetY));
    canvas.addEventListener("click", ({ detail, shiftKey: shift, offsetX: x, offsetY: y }) => {
      if (detail > 1 || Math.hypot(x - pressed.x, y - pressed.y) > CLICK_TOLERANCE) return;
      const caster = new THREE.Raycaster();
      const [across, up] = [(2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight];
      caster.setFromCamera(new THREE.Vector2(across, up), this.camera);
      /** @type {THREE.Object3D[]} */
      const shown = [];
      for (const group of groups())
        group.traverseVisible((object) => object instanceof THREE.Mesh && shown.push(object));
      const hits = caster.intersectObjects(shown, false);
      const uncut = hits.filter(({ point }) => point.y <= this.cut.constant);
      clicked({ x, y, ray: caster.ray, hits: uncut, shift });
    });
  }
}
