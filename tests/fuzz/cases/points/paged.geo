["fileversion","20.5.278","pointcount",5,"vertexcount",0,"primitivecount",0,"info",{"software":"Houdini 20.5.278"},
"attributes",["pointattributes",[
[["scope","public","type","numeric","name","P","options",{}],["size",4,"storage","fpreal32","values",["size",4,"storage","fpreal32",
"packing",[3,1],"pagesize",2,"constantpageflags",[[false,true,false],[true,true,true]],"rawpagedata",[1,2,3,4,5,6,1,7,8,9,1,10,11,12,1]]]],
[["scope","public","type","numeric","name","id","options",{}],["size",1,"storage","int32","values",["size",1,"storage","int32","arrays",[[5,6,7,8,9]]]]],
[["scope","public","type","numeric","name","Cd","options",{}],["size",3,"storage","fpreal32","values",["size",3,"storage","fpreal32",
"tuples",[[1,0,0],[0,0.5,0],[0,0,1],[0,0.25,0],[1,1,1]]]]],
[["scope","public","type","string","name","species","options",{}],["size",1,"storage","int32","strings",["oak","pine"],
"indices",["size",1,"storage","int32","pagesize",1024,"rawpagedata",[0,1,-1,1,0]]]]
]],"primitives",[]]
