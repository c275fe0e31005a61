(element) => {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  return [...element.getClientRects()].some((box) => {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    return [[0.5, 0.5], [0.1, 0.1], [0.9, 0.9], [0.1, 0.9], [0.9, 0.1]].some(([across, down]) =>
      element.contains(document.elementFromPoint(left + (right - left) * across, top + (bottom - top) * down)),
    );
  });
}
