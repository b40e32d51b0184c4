import * as Plot from "@observablehq/plot";
import { type PointerEvent, type RefObject, useLayoutEffect, useRef, useState } from "react";
import { useNearView } from "../design/useNearView";
import { Figure, type FigureProps } from "./Figure";

export const BASELINE = "var(--baseline)";
export const BASELINE_LABEL = "Baseline (term frequency)";

const SERIES_COLOURS = 6;

export const seriesColour = (place: number) => `var(--series-${(place % SERIES_COLOURS) + 1})`;

/** An axis for a share. */
export const unitAxis = (label: string): Plot.ScaleOptions => ({
  label,
  domain: [0, 1],
  ticks: 5,
  grid: true,
});

/** The line on which both axes agree. */
export const diagonal = () =>
  Plot.line([0, 1], { x: Plot.identity, y: Plot.identity, stroke: "var(--line-strong)" });

const SPECK_LAYERS = 6;

/**
 * Thousands of dots as a few paths of lone points, which are laid out far sooner than a circle for
 * each. Where the layers overlap, a crowd looks darker.
 */
export function specks(points: [x: number, y: number][], colour: string) {
  const layer = (place: number) => points.filter((_, at) => at % SPECK_LAYERS === place);
  return Array.from({ length: SPECK_LAYERS }, (_, place) =>
    Plot.line(
      layer(place).flatMap((point) => [point, [NaN, NaN]]),
      { stroke: colour, strokeOpacity: 0.45, strokeWidth: 5, strokeLinecap: "round" },
    ),
  );
}

interface ChartProps extends FigureProps {
  plot: Plot.PlotOptions;
  /** Called with the value on the x axis while the pointer is dragged over the chart. */
  onDrag?: (x: number) => void;
  /** Called on a click, with the datum that the chart's tip points at. */
  onPick?: (datum: unknown) => void;
}

/** A plot in the house style, as wide as its card. */
export function Chart({ plot, onDrag, onPick, ...figure }: ChartProps) {
  const holder = useRef<HTMLDivElement>(null);
  const shown = useRef<ReturnType<typeof Plot.plot>>(null);
  const width = useWidth(holder);
  const near = useNearView(holder);
  const height = plot.height ?? 250;

  useLayoutEffect(() => {
    if (!near || width === 0) return;
    const axis = {
      labelAnchor: "center",
      labelArrow: "none",
      tickSize: 0,
      tickPadding: 6,
    } as const;
    const drawn = Plot.plot({
      marginTop: 8,
      marginRight: 12,
      marginBottom: 38,
      marginLeft: 46,
      ...plot,
      width,
      height,
      x: { ...axis, ...plot.x },
      y: { ...axis, ...plot.y },
    });
    // The content security policy allows no inline style sheet; charts.css stands in for it.
    drawn.querySelector("style")?.remove();
    drawn.setAttribute("aria-hidden", "true");
    shown.current = drawn;
    holder.current?.replaceChildren(drawn);
  }, [plot, near, width, height]);

  function drag(event: PointerEvent<HTMLDivElement>) {
    if (!onDrag || event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const offset = event.clientX - event.currentTarget.getBoundingClientRect().left;
    onDrag(Number(shown.current?.scale("x")?.invert?.(offset)));
  }

  return (
    <Figure {...figure}>
      <div
        ref={holder}
        className={onDrag ? "plot draggable" : "plot"}
        style={{ height }}
        role="img"
        aria-label={figure.title}
        onPointerDown={drag}
        onPointerMove={drag}
        onClick={() => {
          if (shown.current?.value) onPick?.(shown.current.value);
        }}
      />
    </Figure>
  );
}

function useWidth(element: RefObject<HTMLElement | null>) {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = () => setWidth(element.current?.clientWidth ?? 0);
    measure();
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return width;
}
