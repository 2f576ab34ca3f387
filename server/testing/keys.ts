export const keys = {
  ana: "test-key-of-ana-0001",
  bo: "test-key-of-bo-00002",
  admin: "test-key-of-admin-03",
  outsider: "test-key-of-other-04",
};

export const keysFile = `- { key: ${keys.ana}, principal: ana }
- { key: ${keys.bo}, principal: bo }
- { key: ${keys.admin}, principal: root, roles: [admin] }
- { key: ${keys.outsider}, principal: ana, tenant: other }
`;
