// Carries the position from the server to the panel, and each move back. Either may mount first.
export default function ({ data, setTriggerValue }) {
  const courier = { position: data, send: (move) => setTriggerValue("move", move) };
  window.fairlendCourier = courier;
  window.onFairlendPosition?.();
  return () => {
    if (window.fairlendCourier === courier) delete window.fairlendCourier;
  };
}
