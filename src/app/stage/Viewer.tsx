import { isEqual } from "es-toolkit";
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import type { Point, Rect } from "../../base/geometry";
import { clamp } from "../../base/maths";
import { changedOf } from "../../document/work";
import { boxOf } from "../../vision/box";
import { useDocument, useEditor, useSession, useWork } from "../hooks";
import { BrushMark, HairOptions, HealOptions } from "./Brushes";
import {
  type Camera,
  type Size,
  constrain,
  firstCamera,
  fitZoom,
  onFace,
  panned,
  placeRect,
  viewOf,
  zoomed,
} from "./camera";
import { FaceMarks } from "./FaceMarks";
import { Handles } from "./Handles";
import { Original } from "./Original";
import { PictureCanvas } from "./PictureCanvas";
import { type Modes, Toolbar } from "./Toolbar";
import { useBrush } from "./useBrush";
import { pointUnder, usePointer } from "./usePointer";

const PAN_KEYS: Partial<Record<string, Point>> = {
  ArrowLeft: [60, 0],
  ArrowRight: [-60, 0],
  ArrowUp: [0, 60],
  ArrowDown: [0, -60],
};

/** With a brush, the arrows move it by this share of a pan; with Shift, by less. */
const AIM_SHARE = { plain: 0.2, fine: 0.03 };

/** A pan moves the picture, so the brush goes the other way. It stays within `rect`. */
const aimed = ([x, y]: Point, [panX, panY]: Point, scale: number, rect: Rect): Point => [
  clamp(x - panX * scale, rect.x, rect.x + rect.width),
  clamp(y - panY * scale, rect.y, rect.y + rect.height),
];

/** The picture, with its zoom, comparison and marks. It is made anew for each photo. */
export function Viewer(): ReactNode {
  const {
    model,
    doc,
    session,
    status,
    workers: { pictures },
    pointAtFace,
  } = useEditor();
  const generatorView = useSession((state) => state.generatorView);
  const photo = useWork((work) => (generatorView ? undefined : work.photo));
  const dragging = useDocument(({ gesture }) => gesture?.moved);
  const { imageSize } = model.manifest;
  const { width, height } = photo ?? { width: imageSize, height: imageSize };
  const size = { width, height };

  const element = useRef<HTMLDivElement>(null);
  const [stage, setStage] = useState<Size>({ width: 1, height: 1 });
  const [wanted, setWanted] = useState<Camera>();
  const [modes, setAllModes] = useState<Modes>({
    holding: false,
    split: false,
    pointing: false,
    brushing: false,
    healing: false,
  });
  const [divide, setDivide] = useState(0.5);
  const setModes = (change: Partial<Modes>): void => setAllModes((all) => ({ ...all, ...change }));
  const [firstMeshes] = useState(photo?.meshes ?? []);
  const constrained = (last?: Camera): Camera => constrain(last ?? firstCamera(firstMeshes, stage), size, stage);
  const camera = constrained(wanted);
  const move = (change: (camera: Camera) => Camera): void => setWanted((last) => change(constrained(last)));
  const point = (place: Point): void => {
    setModes({ pointing: false });
    status.attempt(() => pointAtFace(place));
  };
  const [hairBrush, healingBrush] = [useBrush(camera.zoom, "hair"), useBrush(camera.zoom, "heal")];
  const brush = modes.brushing ? hairBrush : modes.healing ? healingBrush : undefined;
  const pointer = usePointer(camera, move, modes.pointing ? point : undefined, brush);

  useEffect(() => {
    if (!modes.brushing) return;
    session.setState({ brushing: true });
    // The mask hides every edit, so moving a control puts the brush down.
    const stop = doc.store.subscribe(({ work }, { work: before }) => {
      if (work && before && work.selected === before.selected && !isEqual(changedOf(work), changedOf(before)))
        setAllModes((all) => ({ ...all, brushing: false }));
    });
    return () => {
      stop();
      session.setState({ brushing: false });
    };
  }, [modes.brushing, session, doc]);

  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    const target = event.currentTarget as Element;
    const factor = Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002));
    move((last) => zoomed(last, factor, pointUnder(target, last, [event.clientX, event.clientY])));
  });
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return;
    const measure = (): void => setStage({ width: target.clientWidth || 1, height: target.clientHeight || 1 });
    // At once, so that the first picture is drawn at its true size.
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    // React's own wheel listener is passive, and could not stop the page from zooming.
    const listener = (event: WheelEvent): void => onWheel(event);
    target.addEventListener("wheel", listener, { passive: false });
    return () => {
      observer.disconnect();
      target.removeEventListener("wheel", listener);
    };
  }, []);

  const {
    zoom,
    centre: [x, y],
  } = camera;
  const view = viewOf(camera, size, stage);
  useLayoutEffect(() => {
    if (photo && stage.width > 1 && !isEqual(view, session.getState().view)) session.setState({ view });
  });

  /** The divider stays within what is on screen, and starts down the middle of the face. */
  function changeModes(change: Partial<Modes>): void {
    const landmarks = pictures.getState().picture?.landmarks;
    if (change.split && landmarks)
      setDivide(clamp((boxOf(landmarks).centre[0] - view.rect.x) / view.rect.width, 0.1, 0.9));
    setModes(change);
  }

  function showFace(): void {
    const landmarks = pictures.getState().picture?.landmarks;
    if (!landmarks) return;
    const close = onFace(landmarks, stage);
    setWanted({ ...close, zoom: Math.max(1.3 * zoom, close.zoom) });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const by = PAN_KEYS[event.key];
    if (event.target !== event.currentTarget) return;
    const share = event.shiftKey ? AIM_SHARE.fine : AIM_SHARE.plain;
    if (by && brush) brush.setHover(aimed(brush.hover ?? camera.centre, by, share / zoom, view.rect));
    else if (by) move((last) => panned(last, ...by));
    if (event.key === "Enter" && modes.pointing) point(camera.centre);
    if (event.key === "Enter" && brush) {
      brush.begin(brush.hover ?? camera.centre);
      brush.finish();
    }
    if (event.key === "Escape") setModes({ brushing: false, healing: false });
  }

  const shared = { size, photoId: photo?.id };
  return (
    <>
      <div
        ref={element}
        className="viewer"
        role="group"
        aria-label={brush ? "Picture. Arrow keys move the brush, and Enter uses it." : "Picture. Arrow keys pan."}
        tabIndex={0}
        data-pointing={modes.pointing || brush !== undefined}
        data-quiet={dragging || modes.holding || modes.split}
        onKeyDown={onKeyDown}
        {...pointer}
      >
        <div
          className="picture"
          style={{ width: width * zoom, height: height * zoom, translate: `${-x * zoom}px ${-y * zoom}px` }}
        >
          <PictureCanvas pictures={pictures} label="The edited picture" {...shared} />
          {(modes.holding || modes.split) && (
            <Original share={modes.holding ? 1 : (view.rect.x + divide * view.rect.width) / width} {...shared} />
          )}
          {photo && photo.meshes.length > 1 && <FaceMarks meshes={photo.meshes} size={size} />}
          {brush ? <BrushMark brush={brush} size={size} /> : <Handles zoom={zoom} {...shared} />}
          {modes.split && (
            <div className="divider" style={placeRect(view.rect, size)}>
              <input
                type="range"
                aria-label="Split position"
                min={0}
                max={1}
                step={0.002}
                value={divide}
                onChange={({ target }) => setDivide(target.valueAsNumber)}
              />
            </div>
          )}
        </div>
        {modes.pointing && (
          <p className="toast hovering" role="status">
            Point between the eyes<span className="wide-only">, or centre them and press Enter</span>.
          </p>
        )}
      </div>
      {modes.brushing && <HairOptions brush={hairBrush} />}
      {modes.healing && <HealOptions brush={healingBrush} />}
      <Toolbar
        {...{ modes, zoom, showFace }}
        setModes={changeModes}
        zoomBy={(factor) => move((last) => zoomed(last, factor))}
        fit={zoom > 1.001 * fitZoom(size, stage) ? () => setWanted({ ...camera, zoom: 0 }) : undefined}
      />
    </>
  );
}
