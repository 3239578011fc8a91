// Keeps the review in this tab's own storage, so that a reload loses no pins and a link shows none.
const KEY = "fairlend-review";

export default function ({ data, setTriggerValue }) {
  const kept = sessionStorage.getItem(KEY);
  if (data.review) sessionStorage.setItem(KEY, data.review);
  else if (kept) setTriggerValue("restored", kept);
}
