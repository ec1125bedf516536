// Where the tests' alerts go. It refuses them until it is told otherwise: PUT /204.
import { createServer } from "node:http";

let status = 500;
const server = createServer((request, response) => {
  if (request.method === "PUT") status = Number(request.url.slice(1));
  response.writeHead(status).end();
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
