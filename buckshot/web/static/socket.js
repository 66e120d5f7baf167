// Connects the page to the server, and connects again whenever it is lost.

const RETRY_MS = 1000;
const SILENCE_MS = 6000; // The server sends an empty message every second.
const LOST = "Disconnected: nothing that you press counts. If you stopped buckshot, run the command again, and this page will carry on.";

let socket, silence;
const view = mountPage((aimedAt, message) => {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify([aimedAt, message]));
});

function connect() {
  socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
  socket.onopen = view.reconnected;
  socket.onmessage = ({ data }) => {
    clearTimeout(silence);
    silence = setTimeout(() => view.setOffline(LOST), SILENCE_MS);
    view.setOffline(null);
    if (data) view.draw(data);
  };
  socket.onclose = () => {
    view.setOffline(LOST);
    setTimeout(connect, RETRY_MS);
  };
}
connect();
